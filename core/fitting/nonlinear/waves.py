"""Counting the cycles that pass between clusters of x.

Each whole number of cycles across a gap is a minimum of its own, and no descent leads from one to the next.
"""

import numpy as np

from ...base.arrays import Floats
from ...formula import evaluate, names
from .guesses import Guesses
from .marquardt import Descent, Points
from .roles import Role
from .rows import Rows
from .search import distinct

_MOST_ROUNDS = 20
_NEIGHBOURS = 12


def retuned(found: Points, descent: Descent, guesses: Guesses, rows: Rows) -> Points:
    """With the minima that more or fewer cycles lead to, for as long as the best improves."""
    clustered = {name for name, spectrum in guesses.spectra.items() if spectrum.clustered}
    waves = [role for role in guesses.roles if role.kind == "wave" and clustered & set(names(role.term))]
    for _ in range(_MOST_ROUNDS if waves and len(found) else 0):
        best, before = found.values[0], found.sse[0]
        starts = [descent.scaled(best, role.index, _factors(role, best, descent, rows)) for role in waves]
        reached = descent.descend(np.concatenate(starts), rows, 12, 1e-7)
        found = distinct(found + reached, descent.curve, rows)[:_NEIGHBOURS]
        if found.sse[0] > before * (1 - 1e-6) or descent.out_of_time:
            break
    return found


def _factors(role: Role, point: Floats, descent: Descent, rows: Rows) -> Floats:
    """What to multiply the parameter by, to add or drop a few cycles or many."""
    parameters = descent.curve.parameters
    values = {**rows.x, **dict(zip(parameters, point, strict=True))}
    cycles, doubled = (
        np.ptp(evaluate(role.term, values | {parameters[role.index]: factor * point[role.index]}))
        / (2 * np.pi)
        for factor in (1, 2)
    )
    if not 1 < cycles < 1e12:
        return np.ones(1)
    leaps = np.rint(np.geomspace(1, max(cycles / 2, 1), 40))
    counts = np.union1d(np.arange(1, _NEIGHBOURS + 1), leaps)
    ratios = 1 + np.concatenate([counts, -counts[counts < cycles]]) / cycles
    return np.asarray(ratios ** (1 / np.log2(doubled / cycles)))
