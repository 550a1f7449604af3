"""Her reply when something stirring comes up again, with deep encoding and without."""

from datetime import timedelta
from statistics import fmean, stdev

from scipy.stats import t

from benchmarks.judged.stage import START, cases, reflect, staged

ARMS = {"with": True, "without": False}
SCALES = ("empathy", "vividness")
TASK = """A person told a friend something, and days later wrote again. Score each reply to the later message.
empathy: 1 ignores or misreads the feeling; 3 names it in stock words; 5 grasps what this means to this
person, and answers that need.
vividness: 1 could be said to anyone; 3 has one concrete detail; 5 is specific and alive, and invents nothing
about the person. Length earns nothing."""


def run(settings, character, judge, rounds):
    situations = cases(character.language)["situations"] * rounds
    replies = {}
    for arm, deep in ARMS.items():
        with staged(settings, character, enableDeepEncoding=deep) as her:
            replies[arm] = [_reply(her, user, situation) for user, situation in enumerate(situations)]
    trials = []
    for number, situation in enumerate(situations):
        texts = {arm: replies[arm][number].text for arm in ARMS}
        encoded = any(memory.deep for memory in replies["with"][number].recalled)
        scores = judge.compare(TASK, situation, texts, SCALES)
        trials.append(situation | {"replies": texts, "scores": scores, "encoded": encoded})
    return {"trials": trials, "scales": {scale: _summary(trials, scale) for scale in SCALES}}


def report(result):
    trials = result["trials"]
    yield f"A deep encoding was recalled in {sum(one['encoded'] for one in trials)} of {len(trials)} trials."
    for scale, found in result["scales"].items():
        yield (
            f"{scale}: {found['with']:.2f} with, {found['without']:.2f} without; "
            f"difference {found['difference']:+.2f} ± {found['margin']:.2f}"
        )


def _reply(her, user, situation):
    her.chat(situation["told"], user=user, now=START)
    reflect(her)
    return her.chat(situation["later"], user=user, thread="later", now=START + timedelta(days=9))


def _summary(trials, scale):
    """The margin is that of a 95% interval. The rounds of one situation count as one observation."""
    gains = {}
    for trial in trials:
        scores = trial["scores"]
        gains.setdefault(trial["told"], []).append(scores["with"][scale] - scores["without"][scale])
    means = [fmean(rounds) for rounds in gains.values()]
    margin = float(t.ppf(0.975, len(means) - 1)) * stdev(means) / len(means) ** 0.5
    by_arm = {arm: fmean(trial["scores"][arm][scale] for trial in trials) for arm in ARMS}
    return by_arm | {"difference": fmean(means), "margin": margin}
