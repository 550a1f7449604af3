"""Medians, and tables of them."""

import time
from statistics import median


def timed(action, inputs, *, seconds=3.0, after=None):
    """Median milliseconds. The first of several inputs only warms up, and a slow action gets fewer."""
    times = []
    for value in inputs:
        started = time.perf_counter()
        ended = action(value)
        # An action may return the moment that counts, such as that of the first token.
        times.append((ended if isinstance(ended, float) else time.perf_counter()) - started)
        if after:
            after()
        if sum(times[1:]) > seconds:
            break
    return 1000 * median(times[1:] or times)


def in_turns(timers, fresh_inputs, turns=7):
    """Each timer's median over several turns, so that a drift in the machine's speed meets them all alike."""
    taken = [[timer(fresh_inputs(), seconds=1) for timer in timers] for _ in range(turns)]
    return [median(times) for times in zip(*taken, strict=True)]


def figure(value):
    if not isinstance(value, float):
        return "" if value is None else str(value)
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}" if value >= 2 else f"{value:.2f}"


def print_table(title, columns):
    """`columns` maps each heading to {row: value}."""
    rows = dict.fromkeys(row for column in columns.values() for row in column)
    print(f"\n| {title} | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for row in rows:
        print(f"| {row} | {' | '.join(figure(column.get(row)) for column in columns.values())} |", flush=True)
