"""The user's questions of a fit, answered: those typed, then those that the table's blank cells ask."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from ..base.display import shown
from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..fitting.fit import Fit
from ..problem.categories import as_typed
from ..problem.headers import is_dilution
from ..problem.posing import Problem
from .inversion import Inverses, checked_readings
from .limits import Limits, limits_of, looks_like_calibration
from .naming import naming, replicates
from .prediction import Predictions, checked_weight, predict_at
from .samples import Mark, Origin, Readings, Samples, dilution_of, dilutions_in
from .validation import DEFAULT_TOLERANCE


@dataclass(frozen=True)
class Questions:
    predict: Sequence[Sequence[float]] = ()  # one value for each x column
    inverse: Sequence[float] = ()
    inverse_names: Sequence[str] = ()  # a name that repeats marks replicates
    readings: int = 1
    confidence: float = 0.95
    new_weight: float | None = None
    inverse_dilutions: Sequence[float] = ()
    sample: str | None = None  # the column that names the samples: guessed if None, and none if empty
    dilution: str | None = None  # a column
    tolerance: float = DEFAULT_TOLERANCE  # of the replicates' %CV
    validate: bool = False  # marks results below the LOQ even where the table is not plainly a calibration
    predict_names: Sequence[str] = ()
    controls: Sequence[tuple[float, float]] = ()  # typed QC samples: the known x, and the reading
    inverse_counts: Sequence[int] = ()  # of the readings that each value is the mean of; 0 if not said

    @property
    def diluted(self) -> bool:
        return self.dilution is not None or any(factor != 1 for factor in self.inverse_dilutions)


@dataclass(frozen=True, eq=False)
class Answers:
    questions: Questions
    predictions: Predictions
    prediction_origins: list[Origin]
    inverses: Inverses | None
    inverse_origins: list[Origin]
    warnings: list[Message]
    sample_column: str | None = None
    # With dilutions: each sample at each of its dilutions.
    portions: tuple[Inverses, list[Origin]] | None = None
    limits: Limits | None = None  # where the results are marked by the LOQ

    def to_dict(self) -> dict[str, object]:
        inverses = self.inverses.to_dicts() if self.inverses else []
        return {
            "predictions": _with_origins(self.predictions.to_dicts(), self.prediction_origins),
            "inverse": _with_origins(inverses, self.inverse_origins),
        } | ({"sample_column": self.sample_column} if self.sample_column else {})


def answer(fit: Fit, questions: Questions) -> Answers:
    checked_readings(questions.readings)
    if questions.new_weight is not None:
        checked_weight(questions.new_weight)
    predictions, prediction_origins = _predict(fit, questions)
    warnings = _prediction_warnings(fit, predictions)
    answers = _with_inverses(fit, Answers(questions, predictions, prediction_origins, None, [], warnings))
    inverses = answers.inverses
    if fit.scale is not None and _lacks_a_weight(predictions, inverses):
        model = fit.problem.model
        key = "lab.new_sigma_needed" if model.sigma else "use.new_weight_needed"
        warnings.append(
            Message("use.no_weight_there", rule=model.weight_rule)
            if model.weight_rule
            else Notice(key, Cure("cure.give_new_weight", new_weight=...))
        )
    return answers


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
    names = naming(fit.problem, indices, questions.sample).names
    origins = [Origin((row,), name) for row, name in zip(data.rows[indices].tolist(), names, strict=True)]
    return predict_at(fit, x, questions.confidence, weights), [
        Origin(name=name) for name in questions.predict_names or [""] * len(typed)
    ] + origins


def _with_inverses(fit: Fit, answers: Answers) -> Answers:
    """Adds to the answers' own warnings."""
    questions, warnings = answers.questions, answers.warnings
    problem, indices, typed = fit.problem, fit.problem.asking[1], len(questions.inverse)
    if not typed + len(indices):
        return answers
    data, named = problem.data, naming(problem, indices, questions.sample, questions.dilution)
    factors = np.ones(len(indices))
    if data.table and questions.dilution is not None:
        factors = dilutions_in(data.table.column(questions.dilution), indices, data.rows)
    readings = Readings(
        np.concatenate([questions.inverse, data.y.values[indices]]),
        np.concatenate([questions.inverse_dilutions or [1.0] * typed, factors]),
        _weights(problem, questions, typed, indices),
        [None] * typed + data.rows[indices].tolist(),
        [*(questions.inverse_names or [""] * typed), *named.names],
        np.array([*(questions.inverse_counts or [0] * typed), *[0] * len(indices)]),
    )
    samples = Samples(fit, readings, questions.confidence, questions.readings, questions.tolerance)
    groups, apart = replicates(readings.names[:typed]), []
    by_row: dict[int, list[int]] = {}  # replicate columns put several readings in one row
    for places in named.groups:
        by_row.setdefault(int(data.rows[indices[places[0]]]), []).extend(places)
    for places in by_row.values():
        group, name = [typed + place for place in places], named.names[places[0]]
        if name in named.doubtful and samples.disagree(group):
            groups += [[place] for place in group]
            apart.append(name)
        else:
            groups.append(group)
    if apart:
        warnings.append(
            Notice("lab.not_averaged", Cure("lab.average_anyway", sample=named.column), readings=apart)
        )
    limits = (
        limits_of(fit) if questions.validate or questions.diluted or looks_like_calibration(fit) else None
    )
    loq = limits.loq if limits else math.nan
    inverses, origins = samples.results(sorted(groups), loq)
    warnings += _inverse_warnings(fit, inverses, origins, questions.tolerance)
    if questions.dilution is None:
        warnings += _unused_dilution(problem, indices)
    portions = samples.portions(sorted(groups), loq) if questions.diluted else None
    return replace(
        answers,
        inverses=inverses,
        inverse_origins=origins,
        sample_column=named.column,
        portions=portions,
        limits=limits,
    )


def _unused_dilution(problem: Problem, indices: Integers) -> list[Notice]:
    table, taken = problem.data.table, [variable.column for variable in problem.data.variables]
    for column in table.columns if table else ():
        unused = is_dilution(column.name) and column not in taken
        if unused and any(dilution_of(column.text(index)) != 1 for index in indices.tolist()):
            cure = Cure("lab.use_dilution", dilution=column.name)
            return [Notice("lab.dilution_unused", cure, level="question", column=column.name)]
    return []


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
        distinct = dict.fromkeys(zip(*columns, strict=True))
        return [point[0] if len(point) == 1 else f"({', '.join(point)})" for point in distinct]

    undefined = "seasons.unseen" if fit.problem.seasons else "use.undefined"
    flags = {"use.extrapolation": predictions.outside, undefined: ~np.isfinite(predictions.y)}
    return [Message(key, x=points(flagged)) for key, flagged in flags.items() if flagged.any()]


def _inverse_warnings(
    fit: Fit, inverses: Inverses, origins: Sequence[Origin], tolerance: float
) -> list[Message]:
    def marked(mark: Mark) -> Mask:
        return np.array([mark in origin.marks for origin in origins])

    flags = {
        "lab.replicates_disagree": marked("disagree"),
        "use.no_root": marked("not_reached"),
        "use.several_roots": np.isin(np.arange(len(inverses)), list(inverses.others)),
        "use.above_range": inverses.outside & marked("above_range"),
        "use.below_range": inverses.outside & marked("below_range"),
        "use.unbounded": inverses.flat,
    }

    def readings(flagged: Mask) -> list[str]:
        kind = fit.problem.y.kind
        return [
            origins[i].name or f"y = {shown(inverses.y[i], kind)}" for i in np.flatnonzero(flagged).tolist()
        ]

    return [
        Message(key, readings=readings(flagged), tolerance=tolerance)
        for key, flagged in flags.items()
        if flagged.any()
    ]


def _with_origins(entries: list[dict[str, object]], origins: Sequence[Origin]) -> list[dict[str, object]]:
    for entry, origin in zip(entries, origins, strict=True):
        entry.update(origin.to_dict())
    return entries
