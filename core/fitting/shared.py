"""One fit of all the series, in which some parameters have the same value for every series."""

from collections.abc import Sequence
from decimal import Decimal, localcontext

import numpy as np

from ..base.errors import InputError
from ..base.notices import Cure
from ..problem.posing import Problem
from .estimators import fit_of
from .exact.solution import orthogonalise, restated
from .fit import Fit
from .joint import joint_minimum
from .statistics import pooled
from .wide import WIDE

SHARE_NOTHING = Cure("many.cure_share_nothing", share=())


def shareable(problem: Problem) -> dict[str, list[str]]:
    """The words for what can be shared, each with the unknowns that it stands for."""
    seasons, unknowns = problem.seasons, problem.unknowns
    seasonal = list(seasons.terms) if seasons else []
    plain = [name for name in unknowns if name not in seasonal]
    if problem.model.formula is None and len(plain) == 1 + problem.has_constant:
        return {"slope": plain[-1:]} | ({"intercept": plain[:1]} if problem.has_constant else {})
    return {name: [name] for name in plain}


def shared_terms(words: Sequence[str], fits: Sequence[Fit]) -> tuple[str, ...]:
    problem = fits[0].problem
    offered = shareable(problem)
    known = {name: [name] for names in offered.values() for name in names} | offered
    if problem.model.formula is None and "slope" not in known:  # of every x, or every power of it
        known["slope"] = list(offered)[problem.has_constant :]
    spelled = {word.casefold(): names for word, names in known.items()}
    if unknown := [word for word in words if word.strip().casefold() not in spelled]:
        raise InputError("many.unknown_shared", SHARE_NOTHING, names=unknown, known=list(offered))
    terms = tuple(dict.fromkeys(name for word in words for name in spelled[word.strip().casefold()]))
    for fit in fits:
        same = fit.problem.model.name == problem.model.name and set(terms) <= set(fit.problem.unknowns)
        # Where a series has other levels, or another first one, a term of that name means something else.
        if not same or first_levels(fit.problem, terms) != first_levels(problem, terms):
            raise InputError("many.cannot_share", SHARE_NOTHING, names=list(terms))
    return terms


def first_levels(problem: Problem, terms: Sequence[str]) -> list[object]:
    """The levels that these terms are measured from."""
    constant = problem.design is not None and problem.design.constant in terms
    firsts: list[object] = [
        x.category.levels[0] for x in problem.x if x.category and (constant or x.name in terms)
    ]
    return [*firsts, *(problem.seasons.levels[:1] if problem.seasons and constant else ())]


def fit_jointly(fits: Sequence[Fit], shared: Sequence[str]) -> list[Fit]:
    """From each series' own fit. Each result has the joint σ and degrees of freedom, and its own R²."""
    parts, rank = (_exactly if fits[0].estimator == "exact" else joint_minimum)(fits, shared)
    with localcontext(WIDE):
        sse = sum((part.sum_of_squares for part in parts), Decimal())
    df = sum(fit.n for fit in fits) - rank
    return [pooled(part, sse, df) for part in parts]


def _exactly(fits: Sequence[Fit], shared: Sequence[str]) -> tuple[list[Fit], int]:
    """Away from its own solution b, a series' sum of squares rises by (β − b)ᵀG(β − b), so no row is read.

    Its own coefficients are eliminated first (Frisch and Waugh), which leaves equations in the shared ones.
    """
    if any(all(fit.problem.unknowns.index(name) in fit.redundant for fit in fits) for name in shared):
        raise InputError("many.cannot_share", SHARE_NOTHING, names=list(shared))
    longest = max((fit.exact for fit in fits), key=lambda exact: exact.context.prec)
    with localcontext(longest.context):
        eliminated = [_eliminated(fit, shared) for fit in fits]
        grams = [np.array(fit.exact.gram) for fit in fits]
        total = np.sum([rest @ gram @ rest.T for (rest, _), gram in zip(eliminated, grams, strict=True)], 0)
        directions, squares = orthogonalise(total.tolist(), Decimal())
        scaled = [
            np.array(d) / square.sqrt() for d, square in zip(directions, squares[:-1], strict=False) if square
        ]
        parts = []
        for fit, (rest, factor), gram in zip(fits, eliminated, grams, strict=True):
            change = -(np.array(directions[-1]) @ rest)
            columns = [column.tolist() for column in (*factor, *(direction @ rest for direction in scaled))]
            values = (np.array(fit.exact.coefficients) + change).tolist()
            exact = restated(fit.exact, values, columns, change @ gram @ change)
            parts.append(fit_of(fit.problem, exact))
    return parts, len(scaled) + sum(len(factor) for _, factor in eliminated)


def _eliminated(fit: Fit, shared: Sequence[str]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each shared column and then the fitted values, less what the series' own columns explain of them.

    These come as weights on the series' columns, as does the covariance factor of its own coefficients.
    """
    unknowns, gram = fit.problem.unknowns, np.array(fit.exact.gram)
    units = np.eye(len(unknowns), dtype=object)
    own = units[[j for j, name in enumerate(unknowns) if name not in shared and j not in fit.redundant]]
    rest = np.vstack([units[[unknowns.index(name) for name in shared]], np.array(fit.exact.coefficients)])
    directions, squares = orthogonalise((own @ gram @ own.T).tolist(), Decimal())
    factor = [np.array(d) @ own / square.sqrt() for d, square in zip(directions, squares, strict=True)]
    for column in factor:
        rest = rest - np.outer(rest @ gram @ column, column)
    return rest, factor
