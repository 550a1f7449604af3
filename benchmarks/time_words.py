"""Accuracy and speed of `find_times`, beside JioNLP where that is installed.

    python benchmarks/time_words.py chat_zh.jsonl [more.jsonl ...] [--misses]

A line of a file has `text`, `now` (ISO) and `ranges` (half-open ISO pairs, empty if it names no time).
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from datetime import datetime, timedelta
from importlib.util import find_spec
from pathlib import Path
from statistics import median

Range = tuple[datetime, datetime]
Reader = Callable[[str, datetime], list[Range]]

ROUNDS = 5
FIRST_RESULT = {
    "heartline": "from heartline import find_times; find_times({text!a}, now)",
    "jionlp": "import jionlp; jionlp.ner.extract_time({text!a}, time_base=now)",
}
FIRST_TEXTS = {"a weekday": "上周三晚上我们聊了什么", "a lunar holiday": "去年中秋节我在哪里"}
NO_TIME = {
    "Chinese": "你觉得这只猫叫什么名字比较好听",
    "English": "What do you think we should call the cat?",
}


def heartline_reader() -> Reader:
    from heartline import find_times

    return lambda text, now: [(span.start, span.end) for span in find_times(text, now)]


def jionlp_reader() -> Reader:
    with redirect_stdout(sys.stderr):  # it prints a banner
        import jionlp

    def read(text: str, now: datetime) -> list[Range]:
        ranges = []
        for found in jionlp.ner.extract_time(text, time_base=now):
            if found["type"] in ("time_point", "time_span"):
                try:
                    start, last = map(datetime.fromisoformat, found["detail"]["time"])
                except (TypeError, ValueError):  # an open end
                    continue
                ranges.append((start, last))
        return ranges

    return read


def whole_days(ranges: Iterable[Range]) -> list[range]:
    tick = timedelta(microseconds=1)
    return [range(start.toordinal(), max(start, end - tick).toordinal() + 1) for start, end in sorted(ranges)]


def is_right(found: list[Range], wanted: list[Range]) -> bool:
    """As many spans as labels, and each shares 80% of its days with its label."""
    return len(found) == len(wanted) and all(
        len(set(one) & set(other)) >= 0.8 * len(set(one) | set(other))
        for one, other in zip(whole_days(found), whole_days(wanted), strict=True)
    )


def microseconds_each(read: Reader, cases: list[tuple[str, datetime]]) -> float:
    def once() -> float:
        start = time.process_time()
        for text, now in cases:
            read(text, now)
        return (time.process_time() - start) / len(cases) * 1e6

    return min(once() for _ in range(3 * ROUNDS))  # the least disturbed round


def score(name: str, read: Reader, file: Path, show_misses: bool) -> None:
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    cases = [(row["text"], datetime.fromisoformat(row["now"])) for row in rows]
    right, false_positives = [], []
    for row, case in zip(rows, cases, strict=True):
        wanted = [
            (datetime.fromisoformat(start), datetime.fromisoformat(end)) for start, end in row["ranges"]
        ]
        found = read(*case)
        right.append(is_right(found, wanted))
        if not wanted:
            false_positives.append(bool(found))
        if show_misses and not right[-1]:
            print(f"    {row['text']}: wanted {row['ranges']}, got {[[*map(str, pair)] for pair in found]}")
    print(
        f"  {name:10} {sum(right) / len(right):6.1%} right of {len(right)}, "
        f"{sum(false_positives)} false positives in {len(false_positives)}, "
        f"{microseconds_each(read, cases):.0f} µs a message"
    )


def first_result_ms(name: str, text: str) -> float:
    """From before the import to the first answer, in a new process."""
    code = (
        "import time; start = time.perf_counter(); import datetime; now = datetime.datetime.now();"
        f"{FIRST_RESULT[name].format(text=text)}; print(time.perf_counter() - start)"
    )
    runs = (subprocess.check_output([sys.executable, "-c", code]) for _ in range(ROUNDS))
    return 1000 * median(float(output.split()[-1]) for output in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description="Score and time find_times beside JioNLP.")
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--misses", action="store_true", help="list the cases that were read wrongly")
    arguments = parser.parse_args()
    readers = {"heartline": heartline_reader()}
    if find_spec("jionlp"):
        readers["jionlp"] = jionlp_reader()
    else:
        print("JioNLP is not installed; `pip install jionlp==1.5.24` adds it to the comparison.")

    for file in arguments.files:
        print(file.name)
        for name, read in readers.items():
            score(name, read, file, arguments.misses)
    for kind, text in FIRST_TEXTS.items():
        print(f"first result, {kind}:", *(f"{name} {first_result_ms(name, text):.0f} ms" for name in readers))
    now = datetime.now()
    for language, text in NO_TIME.items():
        times = (
            f"{name} {microseconds_each(read, [(text, now)] * 200):.0f} µs" for name, read in readers.items()
        )
        print(f"no time words, {language}:", *times)
    dense = "上周三到周五 and May 8th, 3点 每 1/2 "
    for repeats in (30, 300, 3000):
        each = microseconds_each(readers["heartline"], [(dense * repeats, now)]) / len(dense * repeats)
        print(f"{len(dense * repeats)} characters of time words: {each:.1f} µs a character")


if __name__ == "__main__":
    main()
