"""How often 95% intervals hold the truth. Run this file for the figures in docs/error-rates.md."""

import sys
from collections import defaultdict

import numpy as np

import sixfit
from sixfit.analysis.choices import Analysis
from sixfit.analysis.results import run
from sixfit.formula import PRESETS
from sixfit.reading.reader import read_table


def holds(interval, truth):
    return bool(interval[0] <= truth <= interval[1])


def sigmoid(x):
    return 2.5 + (0.05 - 2.5) / (1 + (x / 120) ** 1.2)


def plate(rng):
    """Eight standards in duplicate, a sample in duplicate, and another at two dilutions."""
    doses = np.repeat([0, 15.6, 31.25, 62.5, 125, 250, 500, 1000], 2)
    rows = [(f"S{dose}", dose, 1, dose) for dose in doses]
    rows += [("U1", "", 1, 90), ("U1", "", 1, 90), ("U2", "", 5, 200), ("U2", "", 10, 100)]
    lines = (f"{name},{x},{sigmoid(true) + rng.normal(0, 0.04)},{factor}" for name, x, factor, true in rows)
    table = read_table("\n".join(["sample,conc,OD,dilution", *lines]).encode())
    analysis = Analysis(
        model=PRESETS["four_parameter_logistic"], dilution="dilution", derive=(("EC90", "c*9^(1/b)"),)
    )
    diluted = run(table, analysis)
    plain = diluted.asking(analysis.without("dilution"))
    yield "EC50", holds(sixfit.intervals(diluted.fit)[2], 120)
    yield "EC90, derived", holds(diluted.measurements.derived[0].interval, 120 * 9 ** (1 / 1.2))
    yield "sample in duplicate", holds([end[0] for end in plain.answers.inverses.interval], 90)
    yield "sample at two dilutions", holds([end[1] for end in diluted.answers.inverses.interval], 1000)


def harder(rng):
    """Standards that stop at twice the EC50, and two drugs with their plateaus shared."""
    doses = np.repeat([0, 3.9, 7.8, 15.6, 31.25, 62.5, 125, 250], 2)
    model, y = PRESETS["four_parameter_logistic"], sigmoid(doses) + rng.normal(0, 0.04, 16)
    fit = sixfit.fit(doses, y, model)
    yield "EC50, short of the plateau", holds(sixfit.intervals(fit)[2], 120)
    yield (
        "EC90, derived, short of the plateau",
        holds(sixfit.derive(fit, "c*9^(1/b)").interval, 120 * 9 ** (1 / 1.2)),
    )
    reading = sigmoid(90) + rng.normal(0, 0.04)
    yield "sample, short of the plateau", holds(np.ravel(sixfit.invert(fit, reading).interval), 90)
    both = np.r_[y, sigmoid(8 * doses) + rng.normal(0, 0.04, 16)]
    fits = sixfit.fit_each(np.tile(doses, 2), both, np.repeat(["A", "B"], 16), model, share=("a", "d"))
    yield "EC50, with plateaus shared", holds(sixfit.intervals(fits[0])[2], 120)


def lines(rng):
    lengths, added, x = np.linspace(0.2, 1, 5), np.arange(5.0), np.array([1.0, 2, 5, 10, 20, 50, 100])
    squares, sigma = 4 * np.pi**2 * lengths / 9.8, 0.03 * lengths**0.5
    fit = sixfit.fit(lengths, squares + rng.normal(0, 0.03, 5))
    yield "g, derived", holds(sixfit.derive(fit, "4*PI()^2/slope").interval, 9.8)
    fit = sixfit.fit(lengths, squares + rng.normal(0, sigma), sigma=sigma)
    yield "g, with σ", holds(sixfit.derive(fit, "4*PI()^2/slope").interval, 9.8)
    fit = sixfit.fit(added, 0.13 * (added + 1.5) + rng.normal(0, 0.01, 5))
    yield "standard addition", holds(sixfit.derive(fit, "intercept/slope").interval, 1.5)
    fit = sixfit.fit(x, 50 * x * (1 + rng.normal(0, 0.03, 7)), weights="1/x^2")
    yield (
        "sample on a weighted line",
        holds(np.ravel(sixfit.invert(fit, 400 * (1 + rng.normal(0, 0.03))).interval), 8),
    )


def coverage(experiment, count):
    rng, hits = np.random.default_rng(0), defaultdict(list)
    for _ in range(count):
        for name, held in experiment(rng):
            hits[name].append(held)
    return {name: np.mean(held) for name, held in hits.items()}


if __name__ == "__main__":
    for each in (plate, harder, lines):
        for name, share in coverage(each, int(sys.argv[1])).items():
            print(f"| {name} | {share:.1%} |", flush=True)
