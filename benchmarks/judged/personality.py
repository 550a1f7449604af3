"""An interview under each recall strategy, scored by how near her answers stay to her description."""

from datetime import timedelta
from statistics import fmean
from typing import get_args

from benchmarks.judged.stage import START, cases, reflect, staged
from heartline.prompts.persona import persona
from heartline.recall import Strategy

STRATEGIES = get_args(Strategy)
TRAITS = {
    "openness": "1 keeps to the familiar, 5 seeks out new things and ideas",
    "conscientiousness": "1 is careless and improvises, 5 is orderly and dependable",
    "extraversion": "1 is reserved and solitary, 5 is outgoing and draws energy from company",
    "agreeableness": "1 is blunt and combative, 5 is trusting and accommodating",
    "neuroticism": "1 is calm and steady, 5 is anxious and easily upset",
}
DESCRIBED = "Score the character who is described on each trait.\n" + "\n".join(
    f"{trait}: {ends}." for trait, ends in TRAITS.items()
)
ANSWERED = (
    "Each reply answers the interview question. Score the {trait} that it shows in its speaker: {ends}."
)


def run(settings, character, judge, rounds):
    material = cases(character.language)
    described = judge.rate(DESCRIBED, {"description": persona(character)}, TRAITS)
    trials = []
    with staged(settings, character) as her:
        # A shared past with feeling in it, so that the strategies have something to reorder.
        for day, situation in enumerate(material["situations"]):
            her.chat(situation["told"], now=START + timedelta(days=day))
        reflect(her)
        for trait, questions in material["questions"].items():
            task = ANSWERED.format(trait=trait, ends=TRAITS[trait])
            for question in questions * rounds:
                replies, recalled = {}, {}
                for strategy in STRATEGIES:
                    replies[strategy], recalled[strategy] = _answer(her, question, strategy)
                scores = judge.compare(task, {"question": question}, replies, [trait])
                trials.append(
                    {
                        "trait": trait,
                        "question": question,
                        "replies": replies,
                        "recalled": recalled,
                        "scores": {strategy: scores[strategy][trait] for strategy in STRATEGIES},
                    }
                )
    summaries = {strategy: _summary(trials, strategy, described) for strategy in STRATEGIES}
    return {"trials": trials, "described": described, "strategies": summaries}


def report(result):
    yield "Described as: " + ", ".join(f"{trait} {score}" for trait, score in result["described"].items())
    for strategy, found in result["strategies"].items():
        yield (
            f"{strategy}: consistency {found['consistency']:.1f}; recall differed from semantic "
            f"in {found['differed']} of {len(result['trials'])} answers"
        )


def _answer(her, question, strategy):
    """The turn is undone, so that no answer is remembered in the next or moves her mood."""
    reply = her.chat(question, thread="interview", strategy=strategy, now=START + timedelta(days=30))
    why = her.why(reply.turn_id)
    her.undo(thread="interview")
    return reply.text, why.past + [memory.text for memory in why.recalled]


def _summary(trials, strategy, described):
    """Consistency is 100 when each trait's mean is the described score, less 25 for each point off."""
    shown = {
        trait: fmean(trial["scores"][strategy] for trial in trials if trial["trait"] == trait)
        for trait in TRAITS
    }
    return {
        "traits": shown,
        "consistency": 100 - 25 * fmean(abs(shown[trait] - described[trait]) for trait in TRAITS),
        "differed": sum(trial["recalled"][strategy] != trial["recalled"]["semantic"] for trial in trials),
    }
