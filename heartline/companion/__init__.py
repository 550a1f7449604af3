"""The front door. Each base of `Companion` is one topic, in the module of that name."""

from heartline.companion.apps import Apps
from heartline.companion.diary import Diary
from heartline.companion.facts import Facts
from heartline.companion.files import Files
from heartline.companion.forgetting import Forgetting
from heartline.companion.moods import Moods
from heartline.companion.options import TurnOptions
from heartline.companion.talking import Talking
from heartline.companion.threads import Threads
from heartline.companion.upkeep import Upkeep

__all__ = ["Companion", "TurnOptions"]


class Companion(Talking, Threads, Apps, Diary, Facts, Moods, Forgetting, Files, Upkeep):
    """A character with her memory of each user. Threads may share one, and models load on first use.

    `character` is an id, or the Path of a folder. `settings` are those of docs/settings.md, such as
    `home`, `timezone` and `base_url`. A naive time is in her zone, and `now` defaults to the clock.
    """
