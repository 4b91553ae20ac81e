"""The user's questions of a fit, answered: those typed, then those that the table's blank cells ask."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from ..base.display import shown
from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..fitting.fit import Fit
from ..problem.categories import as_typed
from ..problem.posing import Problem
from .inversion import Inverses, checked_readings, invert_at
from .prediction import Predictions, checked_weight, predict_at
from .samples import replicates, sample_names


@dataclass(frozen=True)
class Questions:
    predict: Sequence[Sequence[float]] = ()  # one value for each x column
    inverse: Sequence[float] = ()
    inverse_names: Sequence[str] = ()  # a name that repeats marks replicates
    readings: int = 1
    confidence: float = 0.95
    new_weight: float | None = None


@dataclass(frozen=True)
class Origin:
    """Where a question came from."""

    rows: tuple[int, ...] = ()  # none for a typed one
    name: str = ""
    readings: tuple[float, ...] = ()  # those that a sample's y is the mean of


@dataclass(frozen=True, eq=False)
class Answers:
    questions: Questions
    predictions: Predictions
    prediction_origins: list[Origin]
    inverses: Inverses | None
    inverse_origins: list[Origin]
    warnings: list[Message]

    def to_dict(self) -> dict[str, object]:
        inverses = self.inverses.to_dicts() if self.inverses else []
        return {
            "predictions": _with_origins(self.predictions.to_dicts(), self.prediction_origins),
            "inverse": _with_origins(inverses, self.inverse_origins),
        }


def answer(fit: Fit, questions: Questions) -> Answers:
    checked_readings(questions.readings)
    if questions.new_weight is not None:
        checked_weight(questions.new_weight)
    predictions, prediction_origins = _predict(fit, questions)
    inverses, inverse_origins = _invert(fit, questions)
    warnings = _prediction_warnings(fit, predictions)
    if inverses:
        warnings += _inverse_warnings(fit, inverses, inverse_origins)
    if fit.df and _lacks_a_weight(predictions, inverses):
        rule = fit.problem.model.weight_rule
        warnings.append(
            Message("use.no_weight_there", rule=rule)
            if rule
            else Notice("use.new_weight_needed", Cure("cure.give_new_weight", new_weight=...))
        )
    return Answers(questions, predictions, prediction_origins, inverses, inverse_origins, warnings)


def _lacks_a_weight(predictions: Predictions, inverses: Inverses | None) -> bool:
    """Whether a new reading's interval is missing though all else that it needs is there."""
    ends = [predictions.pi[0][np.isfinite(predictions.ci[0])]]
    if inverses:
        ends.append(inverses.interval[0][np.isfinite(inverses.x) & ~inverses.flat])
    return bool(np.isnan(np.concatenate(ends)).any())


def _predict(fit: Fit, questions: Questions) -> tuple[Predictions, list[Origin]]:
    data = fit.problem.data
    data.check_points(*questions.predict)
    typed = np.array(questions.predict, dtype=np.float64).reshape(-1, len(data.x))
    indices = fit.problem.asking[0]
    x = [
        np.concatenate([asked, variable.values[indices]])
        for asked, variable in zip(typed.T, data.x, strict=True)
    ]
    weights = _weights(fit.problem, questions, len(typed), indices)
    names = sample_names(fit.problem, indices)
    origins = [Origin((row,), name) for row, name in zip(data.rows[indices].tolist(), names, strict=True)]
    return predict_at(fit, x, questions.confidence, weights), [Origin()] * len(typed) + origins


def _invert(fit: Fit, questions: Questions) -> tuple[Inverses | None, list[Origin]]:
    data, indices = fit.problem.data, fit.problem.asking[1]
    typed = len(questions.inverse)
    if not typed + len(indices):
        return None, []
    y = np.concatenate([questions.inverse, data.y.values[indices]])
    names = [*(questions.inverse_names or [""] * typed), *sample_names(fit.problem, indices)]
    rows = [None] * typed + data.rows[indices].tolist()
    groups = replicates(names[:typed]) + replicates(names[typed:], typed)
    order, counts = np.concatenate(groups), np.array([len(group) for group in groups])

    def means(values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values[order], np.cumsum(counts) - counts) / counts)

    # Variances average, so the weights of replicates combine as a harmonic mean.
    with np.errstate(all="ignore"):
        weights = 1 / means(1 / _weights(fit.problem, questions, typed, indices))
    origins = [
        Origin(tuple(row for i in group if (row := rows[i])), names[group[0]], tuple(y[group].tolist()))
        for group in groups
    ]
    return invert_at(fit, means(y), questions.confidence, counts * questions.readings, weights), origins


def _weights(problem: Problem, questions: Questions, typed: int, indices: Integers) -> Floats:
    """A row's own weight where it has one, else the one given for new points."""
    weights = np.full(typed + len(indices), np.nan)
    if problem.data.weights is not None:
        weights[typed:] = problem.data.weights.values[indices]
    return np.where(np.isnan(weights), questions.new_weight or np.nan, weights)


def _prediction_warnings(fit: Fit, predictions: Predictions) -> list[Message]:
    def points(flagged: Mask) -> list[str]:
        columns = [
            values if isinstance(values, list) else [shown(value, x.kind, 12) for value in values.tolist()]
            for x, values in as_typed(fit.problem.x, [values[flagged] for values in predictions.x])
        ]
        return [
            point[0] if len(point) == 1 else f"({', '.join(point)})" for point in zip(*columns, strict=True)
        ]

    undefined = "seasons.unseen" if fit.problem.seasons else "use.undefined"
    flags = {"use.extrapolation": predictions.outside, undefined: ~np.isfinite(predictions.y)}
    return [Message(key, x=points(flagged)) for key, flagged in flags.items() if flagged.any()]


def _inverse_warnings(fit: Fit, inverses: Inverses, origins: Sequence[Origin]) -> list[Message]:
    low, high = fit.problem.x[0].extent
    flags = {
        "use.no_root": np.isnan(inverses.x) & ~inverses.flat,
        "use.several_roots": np.isin(np.arange(len(inverses)), list(inverses.others)),
        "use.above_range": inverses.outside & (inverses.x > high),
        "use.below_range": inverses.outside & (inverses.x < low),
        "use.unbounded": inverses.flat,
    }

    def readings(flagged: Mask) -> list[str]:
        kind = fit.problem.y.kind
        return [
            origins[i].name or f"y = {shown(inverses.y[i], kind)}" for i in np.flatnonzero(flagged).tolist()
        ]

    return [Message(key, readings=readings(flagged)) for key, flagged in flags.items() if flagged.any()]


def _with_origins(entries: list[dict[str, object]], origins: Sequence[Origin]) -> list[dict[str, object]]:
    for entry, origin in zip(entries, origins, strict=True):
        entry.update(rows=list(origin.rows), name=origin.name or None)
    return entries
