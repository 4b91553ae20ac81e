"""How often each finding fires on simulated tables. Run this file for the figures in docs/error-rates.md."""

import sys
from collections import Counter

import numpy as np
import pandas as pd

import sixfit
from sixfit.answers.diagnostics import diagnose

DESIGNS = {
    "even": lambda rng, n: np.linspace(1, 10, n),
    "uniform": lambda rng, n: rng.uniform(1, 10, n),
    "replicates": lambda rng, n: np.sort(np.resize([1.0, 2, 4, 6, 8, 10], n)),
    "skewed": lambda rng, n: rng.lognormal(1, 0.8, n),
}


def _several(x, noise, rng):
    columns = np.column_stack([x, rng.normal(size=(len(x), 2))])
    return sixfit.fit(columns, columns @ [2, 1, -1] + noise)


CLEAN = {
    "line": lambda x, e, rng: sixfit.fit(x, 3 + 2 * x + e),
    "origin": lambda x, e, rng: sixfit.fit(x, 2 * x + e, intercept=False),
    "weighted": lambda x, e, rng: sixfit.fit(x, 3 + 2 * x + 0.2 * x * e, weights="1/x^2"),
    "poly2": lambda x, e, rng: sixfit.fit(x, 3 + x * x + e, "poly2"),
    "power": lambda x, e, rng: sixfit.fit(x, 3 * x**1.5 * np.exp(0.1 * e), "power"),
    "three x": _several,
}


def _autoregressive(noise, correlation=0.7):
    for i in range(1, len(noise)):
        noise[i] += correlation * noise[i - 1]
    return noise


FAULTS = {
    "curvature": lambda x, e: e + 4 * ((x - 5.5) / 4.5) ** 2,
    "growing_spread": lambda x, e: e * x,
    "outlier": lambda x, e: np.where(np.arange(len(x)) == len(x) // 3, 6, e),
    "serial": lambda x, e: _autoregressive(e),
}


def codes(fit):
    return [finding.code for finding in diagnose(fit).findings]


def false_alarms(model, design, n, tables, seed=0):
    rng = np.random.default_rng([seed, n, *(model + design).encode()])
    fits = (CLEAN[model](DESIGNS[design](rng, n), rng.normal(size=n), rng) for _ in range(tables))
    return sum(bool(codes(fit)) for fit in fits) / tables


def readings(fault, n, tables, seed=0):
    rng, x = np.random.default_rng([seed, n]), np.linspace(1, 10, n)
    fits = (sixfit.fit(x, 3 + 2 * x + FAULTS[fault](x, rng.normal(size=n))) for _ in range(tables))
    return Counter(tuple(codes(fit)) for fit in fits)


STANDARDS = {
    "7, from 1 to 64": 2.0 ** np.arange(7),
    "7, from 1 to 500": np.array([1.0, 2, 5, 10, 50, 100, 500]),
    "8, from 1 to 1,000": np.array([1.0, 2, 5, 10, 50, 100, 500, 1000]),
    "7 in duplicate, from 1 to 500": np.repeat([1.0, 2, 5, 10, 50, 100, 500], 2),
}


def calibrations(x, tables, seed=0):
    """Of lines whose scatter is 5% of the signal: the shares told to weight, with a row blamed, and bent."""
    rng = np.random.default_rng([seed, len(x)])
    ys = 1000 * x * rng.normal(1, 0.05, (tables, len(x)))
    found = [set(codes(sixfit.fit(pd.Series(x, name="conc"), y))) for y in ys]
    kinds = ({"growing_spread"}, {"outlier", "outliers", "decides_slope"}, {"curvature"})
    return [np.mean([bool(each & kind) for each in found]) for kind in kinds]


if __name__ == "__main__":
    tables, sizes = int(sys.argv[1]), (8, 15, 30, 100, 1000)
    rates = np.array([[[false_alarms(m, d, n, tables) for n in sizes] for d in DESIGNS] for m in CLEAN])
    print("rows", sizes, f"overall {rates.mean():.1%}")
    for name, row in [*zip(CLEAN, rates.mean(1), strict=True), *zip(DESIGNS, rates.mean(0), strict=True)]:
        print(f"| {name} |", *(f"{rate:.1%} |" for rate in row))
    for fault in FAULTS:
        counts = [readings(fault, n, 2 * tables) for n in sizes]
        named = [sum(k for found, k in count.items() if fault in found) / count.total() for count in counts]
        other = [
            sum(k for found, k in count.items() if set(found) - {fault}) / count.total() for count in counts
        ]
        print(f"| {fault} |", *(f"{a:.0%} ({b:.0%}) |" for a, b in zip(named, other, strict=True)))
    for name, x in STANDARDS.items():
        print(f"| {name} |", *(f"{share:.1%} |" for share in calibrations(x, 2 * tables)))
