"""Random realistic curves, fitted with no start and from the truth. Run this file for the manual's figure."""

import sys
from collections import Counter

import numpy as np
from scipy.optimize import least_squares

import sixfit
from sixfit.formula import PRESETS, evaluate, parse


def _spread(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _times(rng):
    """From 0 to 1: even, random, or in a few visits."""
    n, layout = rng.integers(10, 60), rng.integers(3)
    if layout == 0:
        return np.linspace(0, 1, n)
    visits = np.linspace(0, 0.9, rng.integers(3, 6))
    return np.sort(rng.uniform(0, 1, n) if layout == 1 else np.resize(visits, n) + rng.uniform(0, 0.1, n))


def _doses(rng):
    return np.repeat(
        np.append(0, rng.choice([2.0, 3.0]) ** -np.arange(rng.integers(7, 11))), rng.integers(1, 4)
    )


def _visits(rng):
    """Runs of readings at unit steps, up to a few years of hours apart."""
    starts = np.cumsum([0, *(round(_spread(rng, 50, 30_000)) for _ in range(rng.integers(1, 4)))])
    return np.concatenate([start + np.arange(rng.integers(12, 40)) for start in starts]).astype(float)


def drawn(kind, rng):
    """x and the true parameters. Midpoints and rates often leave the plateau out of reach."""
    size, unit, sign = _spread(rng, 0.1, 1e4), _spread(rng, 0.01, 1e4), rng.choice([-1, 1])
    x, doses = unit * _times(rng), unit * _doses(rng)
    sigmoid = {"a": 0.05 * size, "d": size, "b": rng.uniform(0.6, 2.5), "c": unit * _spread(rng, 0.01, 10)}
    if rng.random() < 0.3:
        sigmoid |= {"a": size, "d": 0.05 * size}
    rate = _spread(rng, 0.2, 10) / unit
    return {
        "exponential_offset": (x, {"a": sign * size, "b": -rate, "c": size * rng.uniform(0, 2)}),
        "saturation": (x, {"a": size, "b": rate}),
        "michaelis_menten": (doses, {"Vmax": size, "Km": sigmoid["c"]}),
        "logistic": (
            x,
            {"a": size, "b": sign * rng.uniform(3, 20) / unit, "c": unit * rng.uniform(0.2, 1.3)},
        ),
        "four_parameter_logistic": (doses, sigmoid),
        "five_parameter_logistic": (doses, sigmoid | {"s": _spread(rng, 0.4, 2.5)}),
        "log_dose": (np.log10(doses[doses > 0]), sigmoid | {"c": np.log10(sigmoid["c"])}),
        "gaussian": (x, {"a": size, "b": unit * rng.uniform(0.1, 0.9), "c": unit * rng.uniform(0.08, 0.4)}),
        "learning_curve": (np.arange(1.0, len(x)), {"a": size, "rate": rng.uniform(0.6, 0.95)}),
        "sine": (
            _visits(rng),
            {"a": size, "period": rng.uniform(4, 30), "phase": rng.uniform(-3, 3), "c": size},
        ),
    }[kind]


KINDS = [kind for kind in PRESETS if kind != "decay"]


def outcome(seed):
    rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    (x, truth), tree = drawn(kind, rng), parse(PRESETS[kind]).tree

    def curve(values):
        return evaluate(tree, dict(zip(truth, values, strict=True)) | {"x": x})

    start = list(truth.values())
    y = curve(start) + rng.normal(size=len(x)) * np.ptp(curve(start)) * _spread(rng, 0.002, 0.06)
    with np.errstate(all="ignore"):
        peer = least_squares(lambda values: np.nan_to_num(curve(values) - y, nan=1e30), start, method="lm")
    fit = sixfit.fit(x, y, PRESETS[kind])
    worse = fit.sse > 2 * peer.cost * (1 + 1e-6 if fit.converged else 1.01)
    return kind, "converged" if fit.converged else fit.notes[0].code, "worse" if worse else "as good"


if __name__ == "__main__":
    outcomes = {seed: outcome(seed) for seed in range(int(sys.argv[1]))}
    print(Counter(found[1:] for found in outcomes.values()))
    print({seed: found for seed, found in outcomes.items() if "worse" in found or "not_converged" in found})
