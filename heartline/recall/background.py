"""A yardstick for cosines, whose scale differs from one embedder to the next.

Unrelated sentences score about 0.1 with one model and 0.75 with another. So a memory counts as
close only by how far it beats these sentences, which are about nothing in anyone's life.
"""

from typing import NamedTuple

import numpy as np

from heartline.recall.records import Floats

SENTENCES = (
    "你好呀。",
    "嗯，好的，知道了。",
    "哈哈，真有意思。",
    "谢谢你，麻烦了。",
    "再见，回头聊。",
    "你现在忙不忙？",
    "等一会儿，我马上回来。",
    "对不起，我弄错了。",
    "是吗？我没听明白。",
    "我觉得还行吧。",
    "你觉得呢？",
    "我也不太清楚。",
    "这件事我跟你说过。",
    "你还记得那件事吗？",
    "我的那个东西在哪儿？",
    "那是什么时候的事？",
    "我把它放在桌子上了。",
    "我刚才看了一眼窗外。",
    "他们后来就走了。",
    "这个比那个大一点。",
    "我们换个话题吧。",
    "我有一件事想问你。",
    "没关系，不用在意。",
    "原来如此，太好了。",
    "Hello there.",
    "Okay, sure, got it.",
    "Ha, that's funny.",
    "Thank you, that's kind.",
    "Goodbye, talk later.",
    "Are you busy right now?",
    "Wait a moment, I'll be right back.",
    "Sorry, my mistake.",
    "Is that so? I don't follow.",
    "I think it's all right.",
    "What do you think?",
    "I'm not really sure.",
    "I told you about that.",
    "Do you remember that?",
    "Where is that thing of mine?",
    "When did that happen?",
    "I put it on the table.",
    "I just looked out of the window.",
    "They left after that.",
    "This one is a bit bigger than that one.",
    "Let's change the subject.",
    "I have something to ask you.",
    "It doesn't matter, don't worry.",
    "Oh, I see, that's great.",
)

# Without the sentences' vectors, the default embedder's usual figures stand in.
USUAL_LEVEL = 0.2
USUAL_CHATTINESS = 0.25


class Yardstick(NamedTuple):
    level: float  # the message's cosine with something unrelated
    chattiness: float  # its closeness to the nearest pleasantries

    def closeness(self, cosine: float) -> float:
        """0 for unrelated and 1 for identical, with any embedder."""
        return (cosine - self.level) / (1 - self.level)

    def cosine(self, closeness: float) -> float:
        return self.level + closeness * (1 - self.level)


def measure(vector: Floats, background: Floats | None) -> Yardstick:
    """`background` holds the vectors of `SENTENCES`."""
    if background is None:
        return Yardstick(USUAL_LEVEL, USUAL_CHATTINESS)
    cosines = np.sort(background @ vector)
    level = min(float(cosines.mean()), 0.99)
    return Yardstick(level, (float(cosines[-2:].mean()) - level) / (1 - level))
