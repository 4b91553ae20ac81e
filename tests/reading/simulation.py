"""Seeded tables with and without summary rows. `python tests/reading/simulation.py N` measures N of each."""

import sys
from collections import Counter

import numpy as np

from sixfit.reading import read_table

STATISTICS = {
    "sum": lambda run: run.sum(axis=0),
    "mean": lambda run: run.mean(axis=0),
    "sd": lambda run: run.std(axis=0, ddof=1),
    "sem": lambda run: run.std(axis=0, ddof=1) / len(run) ** 0.5,
    "cv": lambda run: 100 * run.std(axis=0, ddof=1) / run.mean(axis=0),
    "range": lambda run: np.ptp(run, axis=0),
}
STACKS = [["sum"]] * 6 + [["mean"]] * 2 + [[name] for name in ("sd", "sem", "cv", "range")]
STACKS += [["mean", "sd"], ["sum", "mean"], ["mean", "sd", "cv"], ["mean", "sem"]]
FAMILIAR = {"sum": "Total", "mean": "Average", "sd": "SD", "sem": "SEM", "cv": "CV%", "range": "Range"}
CLEAN = ["measured", "counts", "doublings", "cumulative", "standards", "sequence"]


def word(chance):
    return "".join(chance.choice(list("bcdfgklprstvz")) + chance.choice(list("aeiou")) for _ in range(3))


def row_count(chance):
    """From 4 to 200, with as many under 28 as over."""
    return round(np.exp(chance.uniform(np.log(4), np.log(200))))


def measured(chance, count):
    """Two to four related columns with all their decimals, and how many each shows: three or four digits."""
    draws = [chance.uniform(1, 10, count), chance.lognormal(1, 0.8, count), chance.normal(5, 1, count)]
    x = draws[chance.integers(3)]
    columns = [np.sort(x) if chance.random() < 0.5 else x]
    for _ in range(chance.choice([1, 1, 2, 3])):
        line = chance.choice([0, 2, 8]) + columns[0] * chance.uniform(0.5, 2)
        columns.append(line * chance.lognormal(0, chance.choice([0.02, 0.1, 0.3]), count))
    powers = chance.integers(-1, 3, len(columns))
    return np.array(columns).T * 10.0**powers, np.maximum(0, chance.integers(2, 4, len(columns)) - powers)


def written(rows, decimals, names):
    cells = [[f"{value:.{places}f}" for value, places in zip(row, decimals, strict=True)] for row in rows]
    header = ["p", "q", "r", "s"][: len(decimals)]
    lines = (
        [header, *cells]
        if names is None
        else [[a, *b] for a, b in zip(["name", *names], [header, *cells], strict=True)]
    )
    return "\n".join(map("\t".join, lines)).encode()


def with_summaries(chance):
    """A table, the file's numbers of its summary rows, and its kind."""
    values, decimals = measured(chance, count := row_count(chance))
    place = chance.choice(
        ["below"] * 4 + ["above", "groups", "pivot"] if count > 5 else ["below", "below", "above"]
    )
    labelling = chance.choice(["no column", "unfamiliar", "blank", "familiar"][place in ("above", "pivot") :])
    stack = ["sum"] if place == "pivot" else STACKS[chance.integers(len(STACKS))]
    if place == "groups" and stack[0] != "mean":
        stack = ["sum"]
    grouped = place in ("groups", "pivot")
    groups = np.array_split(values, chance.integers(2, min(count // 3, 8) + 1) if grouped else 1)
    rows = []
    for run in groups:
        data, summaries = [(None, row) for row in run], [(name, STATISTICS[name](run)) for name in stack]
        rows += summaries + data if place in ("above", "pivot") else data + summaries
    if grouped and stack == ["sum"]:
        rows.append(("sum", values.sum(axis=0)))
    labels = {"blank": dict.fromkeys(FAMILIAR, ""), "familiar": FAMILIAR}.get(labelling, {})
    names = None if labelling == "no column" else [labels.get(name, word(chance)) for name, _ in rows]
    numbers = {number for number, (name, _) in enumerate(rows, 2) if name}
    return (
        written([row for _, row in rows], decimals, names),
        numbers,
        f"{place}, {'+'.join(stack)}, {labelling}",
    )


def clean(chance):
    kind, count = chance.choice(CLEAN), row_count(chance)
    values, decimals = measured(chance, count)
    x, noise = np.arange(1.0, count + 1), chance.normal(1, chance.choice([0, 0.01, 0.05]), count)
    if kind == "counts":
        values = chance.poisson(chance.choice([1, 3, 8]), values.shape).astype(float)
        values[:, 0], decimals = x if chance.random() < 0.5 else values[:, 0], 0 * decimals
    elif kind == "doublings":
        x = chance.choice([1, 5, 0.25, 3.125]) * 2.0 ** np.arange(min(count, 16))[:: chance.choice([1, -1])]
        values, decimals = np.array([x, x * chance.uniform(0.5, 3) * noise[: len(x)]]).T, [3, 2]
    elif kind == "cumulative":
        steps = chance.poisson(chance.choice([2, 20]), count)
        columns = [x, steps, steps.cumsum(), values[:, 1].cumsum()]
        values = np.array([columns[at] for at in sorted(chance.permutation(4)[: chance.integers(2, 5)])]).T
        decimals = [0] * values.shape[1]
    elif kind == "standards":
        levels = [[0, 1, 2, 5, 10, 20, 50, 100], [1, 2, 3, 5, 8, 12, 20], [0, 10, 20, 30, 60, 90, 120, 240]]
        x = np.repeat(levels[chance.integers(3)], max(1, count // 8))[:count]
        y = chance.choice([0, 0.05]) + x * chance.uniform(0.01, 0.2) * noise[: len(x)]
        values, decimals = np.array([x, y]).T, [0, chance.integers(1, 4)]
    elif kind == "sequence":
        values, decimals = np.array([x, (chance.integers(3) + x * chance.integers(1, 9)) * noise]).T, [0, 1]
    names = [word(chance) for _ in values] if chance.random() < 0.4 else None
    return written(values, decimals, names), set(), kind


def outcomes(make, seeds):
    """For each table: its kind, its summary rows, the rows left out, and whether a question was asked."""
    for seed in seeds:
        data, summaries, kind = make(np.random.default_rng(seed))
        table = read_table(data)
        asked = any(note.level == "question" for note in table.notes)
        yield kind, summaries, {row.row for row in table.set_aside}, asked


if __name__ == "__main__":
    for make in (with_summaries, clean):
        tally = Counter()
        for _, summaries, left_out, asked in outcomes(make, range(10**6, 10**6 + int(sys.argv[1]))):
            tally.update(tables=1, summary_rows=len(summaries), found=len(summaries & left_out), asked=asked)
            tally.update(tables_right=summaries == left_out, tables_losing_data=bool(left_out - summaries))
        print(make.__name__, dict(tally))
