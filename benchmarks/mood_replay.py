"""Replay 30 made-up days of chat, and count the hours spent in each of the 15 mood cells.

A cell is a valence band and an arousal band. A mood that sits in one cell tells the model nothing.

    python benchmarks/mood_replay.py [--seed 0] [--seeds 20] [--plot docs/mood-replay.svg]
"""

import argparse
import random
import statistics
import timeit
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from heartline.emotion import RECORDS_NEEDED, MoodRecord, Reading, Temperament, feel, mood_at
from heartline.emotion.bands import FIXED_AROUSAL, FIXED_VALENCE, arousal_bands, valence_bands

DAYS = 30
START = datetime(2026, 3, 1, tzinfo=UTC)
TEMPERAMENT = Temperament()
OURS, AVERAGE = "Heartline", "plain average"

# How often each kind of sitting comes up, and its sentiment, target and range of arousal impact.
SITTINGS = [
    (35, "neutral", "other", (-1, 1)),
    (20, "positive", "character", (-1, 3)),
    (15, "positive", "user", (0, 3)),
    (20, "negative", "user", (-3, 1)),
    (10, "negative", "character", (0, 4)),
]


class Hour(NamedTuple):
    valence: float
    cell: tuple[int, int]


def month_of_records(seed: int) -> list[MoodRecord]:
    """Up to three sittings a day, of 3 to 10 messages. Half of any sitting is small talk."""
    rng = random.Random(seed)
    records: list[MoodRecord] = []
    for day in range(DAYS):
        for hour in sorted(rng.sample(range(8, 24), rng.choice([0, 1, 2, 2, 3, 3]))):
            at = START + timedelta(days=day, hours=hour)
            _, sentiment, target, impact = rng.choices(SITTINGS, [kind[0] for kind in SITTINGS])[0]
            for _ in range(rng.randint(3, 10)):
                at += timedelta(minutes=rng.uniform(0.5, 5))
                felt = Reading(
                    sentiment=sentiment,
                    target=target,
                    intensity=rng.uniform(1.5, 4.5),
                    arousal_impact=rng.uniform(*impact),
                )
                reading = felt if rng.random() < 0.5 else Reading()
                records.append(feel(records[-1] if records else None, reading, at, TEMPERAMENT))
    return records


def replay(seed: int) -> dict[str, list[Hour]]:
    """Each method sees the same last records at each hour, from the first message on."""
    records = month_of_records(seed)
    hours: dict[str, list[Hour]] = {}
    for hour in range(DAYS * 24):
        now = START + timedelta(hours=hour)
        known = [record for record in records if record.at <= now][-RECORDS_NEEDED:]
        if not known:
            continue
        mood = mood_at(known, now, TEMPERAMENT)
        valence = statistics.fmean(record.valence for record in known)
        arousal = statistics.fmean(record.effective_arousal for record in known)
        for method, shown in {
            OURS: Hour(mood.valence, (mood.valence_band, mood.arousal_band)),
            f"{OURS}, fixed bands": Hour(
                mood.valence, (FIXED_VALENCE.of(mood.valence), FIXED_AROUSAL.of(mood.effective_arousal))
            ),
            AVERAGE: Hour(valence, (valence_bands(known).of(valence), arousal_bands(known).of(arousal))),
            f"{AVERAGE}, fixed bands": Hour(valence, (FIXED_VALENCE.of(valence), FIXED_AROUSAL.of(arousal))),
        }.items():
            hours.setdefault(method, []).append(shown)
    return hours


def fullest_cell(hours: list[Hour]) -> float:
    return max(Counter(hour.cell for hour in hours).values()) / len(hours)


def plot(hours: dict[str, list[Hour]]) -> str:
    left, middle, height = 40, 130, 95
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 790 255" '
        'font-family="sans-serif" font-size="12">',
        "<title>Valence, hour by hour, over a 30-day replay</title>",
        '<rect width="790" height="255" fill="white"/>',
        '<text x="8" y="20">valence</text>',
    ]
    for valence in (-1, -0.5, 0, 0.5, 1):
        y = middle - valence * height
        parts.append(f'<path d="M{left} {y}h{DAYS * 24}" stroke="#ddd"/>')
        parts.append(f'<text x="{left - 6}" y="{y + 4}" text-anchor="end">{valence}</text>')
    parts += [
        f'<text x="{left + day * 24}" y="245" text-anchor="middle">day {day}</text>'
        for day in range(0, DAYS + 1, 5)
    ]
    for method, colour, x in ((AVERAGE, "#666", 660), (OURS, "#c2185b", 570)):
        first = left + DAYS * 24 - len(hours[method])
        points = " ".join(
            f"{first + i},{middle - hour.valence * height:.1f}" for i, hour in enumerate(hours[method])
        )
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.5"/>')
        parts.append(f'<text x="{x}" y="20" fill="{colour}">— {method}</text>')
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0, help="the first seed, and the one plotted")
    parser.add_argument("--seeds", type=int, default=20, help="how many months to replay")
    parser.add_argument("--plot", type=Path, help="write the first month here, as SVG")
    args = parser.parse_args()

    months = [replay(args.seed + i) for i in range(max(1, args.seeds))]
    print(
        f"{'hours in the fullest cell':28}{f'seed {args.seed}':>8}{'median':>8}{'worst':>8}  months over 40%"
    )
    for method in months[0]:
        shares = [fullest_cell(month[method]) for month in months]
        over = f"{sum(share > 0.4 for share in shares)} of {len(shares)}"
        print(f"{method:28}{shares[0]:8.0%}{statistics.median(shares):8.0%}{max(shares):8.0%}  {over}")

    records = month_of_records(args.seed)[-RECORDS_NEEDED:]
    runs = timeit.repeat(lambda: mood_at(records, records[-1].at, TEMPERAMENT), number=100, repeat=20)
    print(f"mood_at, {len(records)} records: {min(runs) / 100 * 1e6:.0f} µs")
    if args.plot:
        args.plot.write_text(plot(months[0]), encoding="utf-8")


if __name__ == "__main__":
    main()
