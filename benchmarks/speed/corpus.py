"""Seeded diaries and questions, of words drawn at their everyday frequencies. Nothing was tuned to them."""

import random
from datetime import datetime, timedelta
from itertools import accumulate

import wordfreq

NOW = datetime(2027, 1, 4, 21)
VOCABULARY = 30_000
A_DAY = 100

_TIMES = {
    "zh": ["昨天", "前天", "上周三", "上个月", "三天前"],
    "en": ["yesterday", "last Wednesday", "last month", "three days ago", "last week"],
}
_QUESTIONS = {
    "zh": ["你还记得我说过的{}吗？", "{}那件事后来怎么样了？", "我又想起{}了"],
    "en": [
        "Do you remember what I said about {}?",
        "What happened with {} in the end?",
        "I keep thinking about {}.",
    ],
}


class Corpus:
    def __init__(self, language, size):
        self.language, self.size = language, size
        self._words = [word for word in wordfreq.top_n_list(language, VOCABULARY) if word.isalpha()]
        self._weights = list(accumulate(wordfreq.word_frequency(word, language) for word in self._words))
        self._rank = {word: rank for rank, word in enumerate(self._words)}
        self._space = " " if language == "en" else ""
        # Counted back from now, so that a small diary is the recent end of a large one.
        chance = random.Random(f"{language} diary")
        self._sentences = [self._sentence(chance) for _ in range(size)]
        self.messages = [self._message(back) for back in reversed(range(size))]
        self._chance = random.Random(f"{language} {size} talk")

    def fresh(self, count):
        return [self._space.join(self._sentence(self._chance)) for _ in range(count)]

    def questions(self, count):
        """Each names the three rarest words of a stored message, and every third one a time too."""
        return [self._question(number) for number in range(count)]

    def _question(self, number):
        rarest = sorted(set(self._chance.choice(self._sentences)), key=self._rank.get)[-3:]
        when = [self._chance.choice(_TIMES[self.language])] if number % 3 == 0 else []
        return self._chance.choice(_QUESTIONS[self.language]).format(self._space.join(rarest + when))

    def _sentence(self, chance):
        return chance.choices(self._words, cum_weights=self._weights, k=chance.randint(5, 25))

    def _message(self, back):
        day, place = divmod(back, A_DAY)
        return {
            "id": f"m{back}",
            "time": (NOW - timedelta(days=day, minutes=10 + place)).isoformat(),
            "role": "user" if back % 2 else "assistant",
            "text": self._space.join(self._sentences[back]),
        }
