"""Write this release's database, which later migrations are tested on.

Run `python -m tests.durability.release_database` after adding a migration, and keep the older files.
"""

import tempfile
from pathlib import Path

from heartline.errors import ModelError
from heartline.stores.migrations import REVISIONS
from tests.fakes import fake_companion, states
from tests.memory.talk import tell

FOLDER = Path(__file__).parent / "releases"
SECRET = "我家在梧桐路"
LATER = "2026-06-02T12:01"


def moved(prompt):
    stirring = {"reading": {"arousal": 0.9}, "summary": "用户搬家", "deep": {"motive": "想住在海边"}}
    return stirring | states("用户住在厦门", "搬到厦门", replacing="成都")(prompt)


def fill(her):
    old = {"imported": "昨天去爬山了", "forgotten": SECRET}
    her.remember({"id": id_, "time": "2026-01-10", "role": "user", "text": old[id_]} for id_ in old)
    her.forget("forgotten")
    tell(her, "我住在成都", states("用户住在成都", "住在成都"), now="2026-03-02T10:00")
    her.forget(tell(her, SECRET, states("用户家在梧桐路", "梧桐路"), now="2026-03-03T10:00").turn_id)
    tell(her, "我搬到厦门了", moved, now="2026-06-01T10:00", message_id="move")
    her.alias("大迁徙", "move")
    her.pin_fact(her.add_fact("用户是护士", now="2026-06-01T11:00").id)
    tell(her, "周四答辩", {"plans": [{"text": "答辩", "when": "周四"}]}, now="2026-06-02T09:00")
    her.model.script = ["去灯塔吧", "去博物馆吧"]
    tell(her, "想出去玩", thread="outing", now="2026-06-02T10:00")
    her.regenerate(thread="outing")
    tell(her, "I keep bees", user="other", now="2026-06-02T10:30")
    tell(her, "我对花生过敏", ModelError("The helper is down."), now="2026-06-02T11:00")
    tell(her, "你真没用，闭嘴", now="2026-06-02T12:00")


def main():
    target = FOLDER / f"{REVISIONS[-1]}.db"
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        # The URL is named so that no database in the environment is used.
        url = f"sqlite:///{home}/new.db"
        with fake_companion(home=home, database_url=url, timezone="Asia/Shanghai") as her:
            fill(her)
            target.unlink(missing_ok=True)
            her.backup(target)
    print(f"Wrote {target}, {target.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
