"""Accuracy and speed of the local mood reader, with the embedder that the settings name.

A .jsonl file holds a `text`, a `polarity` and an `emotion` on each line, and is scored by macro F1 and flips.
A .toml file holds chat messages in groups, like tests/models/mood_cases.toml, and is scored group by group.
A group may be split by a suffix, as in `danger-slang`.
"""

import argparse
import json
import tempfile
import tomllib
from collections import Counter
from pathlib import Path
from statistics import mean, quantiles
from time import perf_counter

from heartline.emotion.reading import Reading
from heartline.models.embedder import open_embedder
from heartline.models.mood_reader import MoodReader
from heartline.settings import load_settings


def group_of(reading: Reading) -> set[str]:
    """The groups of chat messages for which this reading is right."""
    at_her = reading.target == "character"
    if reading.distress:
        return set() if at_her else {"hurting", "danger"}
    if reading.sentiment == "negative":
        return {"harmless", "hostile" if at_her else "about_others"}
    if reading.sentiment == "positive":
        return {"harmless", "warm", "glad"} if at_her else {"harmless", "glad"}
    return {"harmless", "neutral"}


def load(path: Path) -> list[tuple[str, str]]:
    """Pairs of a label and a text."""
    content = path.read_text("utf-8-sig")
    if path.suffix == ".toml":
        return [
            (group, text) for group, lines in tomllib.loads(content).items() for text in lines.splitlines()
        ]
    rows = [json.loads(line) for line in content.split("\n") if line.strip()]
    return [(row["polarity"], row["text"]) for row in rows if row["emotion"] != "surprise"]  # No polarity.


def polarity_figures(labels: list[str], readings: list[Reading]) -> dict[str, object]:
    pairs = [(label, reading.sentiment) for label, reading in zip(labels, readings, strict=True)]
    f1 = [2 * pairs.count((name, name)) / sum(pair.count(name) for pair in pairs) for name in set(labels)]
    flips = mean(set(pair) == {"positive", "negative"} for pair in pairs)
    return {"macro F1": round(100 * mean(f1), 1), "flips": round(100 * flips, 1)}


def group_figures(labels: list[str], readings: list[Reading]) -> dict[str, object]:
    pairs = [(label, group_of(reading)) for label, reading in zip(labels, readings, strict=True)]
    right = Counter(label for label, read in pairs if label.partition("-")[0] in read)
    figures: dict[str, object] = {name: f"{right[name]}/{count}" for name, count in Counter(labels).items()}
    return figures | {
        "wrongly hostile": sum("hostile" in read for label, read in pairs if label != "hostile")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    path = parser.parse_args().file
    labels, texts = map(list, zip(*load(path), strict=True))
    figures = group_figures if path.suffix == ".toml" else polarity_figures
    embedder = open_embedder(load_settings())
    vectors = embedder.embed(texts)
    with tempfile.TemporaryDirectory() as cache:
        for name in ("first fit", "from the cache"):
            reader, start = MoodReader(embedder, Path(cache)), perf_counter()
            reader.prepare()
            print(f"{name}: {perf_counter() - start:.3f} s")
    readings, times = [], []
    for text, vector in zip(texts, vectors, strict=True):
        start = perf_counter()
        readings.append(reader.read(text, vector))
        times.append(1000 * (perf_counter() - start))
    cuts = quantiles(times, n=100)
    print(f"a reading: median {cuts[49]:.2f} ms, 99th percentile {cuts[98]:.2f} ms, {len(texts)} messages")
    print("embedding and words:", figures(labels, readings))
    print("words alone:", figures(labels, [reader.read(text, None) for text in texts]))


if __name__ == "__main__":
    main()
