"""A fit for each series. Where the model is linear in its coefficients, one pass gives them all."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.arrays import Floats, Integers, Mask
from ..base.errors import InputError
from ..base.notices import Notice
from ..problem.groups import Groups, arrays_of
from ..problem.model import Model
from ..problem.posing import Problem, pose, unchecked
from .difference import FTest, f_test
from .estimators import Progress, fit_problem
from .exact.sweep import solve_groups
from .fit import Fit
from .shared import fit_jointly, shared_terms

if TYPE_CHECKING:
    import pandas

MAX_SEARCHED_SERIES = 5000
_BY_TERM = ("coefficients", "standard_errors", "p_values")
_FIGURES = ("r_squared", "residual_sd", "sse")


class Fits:
    """Each array has a row for each series, with NaN for what is undefined and all through a failed one."""

    def __init__(
        self,
        groups: Groups,
        model: Model,
        left_out: Collection[int] = (),
        share: Sequence[str] = (),
        progress: Progress | None = None,
    ) -> None:
        self.groups, self.model, self.left_out, self.names = groups, model, left_out, groups.names
        self.failures: dict[int, Notice] = {}
        self.apart: dict[int, Fit] = {}  # those that the one pass left, and any that were opened since
        self.joint: dict[int, Fit] = {}  # where parameters are shared
        self.share = share
        self.shared: tuple[str, ...] = ()  # the terms that `share` stands for
        count = len(groups)
        self.terms: tuple[str, ...] = ()
        self.coefficients, self.standard_errors, self.p_values = np.empty((3, count, 0))
        self.r_squared, self.residual_sd, self.sse = np.full((3, count), np.nan)
        self.n, self.df = np.zeros((2, count), np.int64)

        data, codes = groups.stacked
        self.whole = unchecked(data, model, left_out)
        if self.whole.design is None and count > MAX_SEARCHED_SERIES:
            raise InputError("many.too_many_searches", count=count, limit=MAX_SEARCHED_SERIES)
        self.codes = codes if self.whole.n == len(codes) else codes[self.whole.used]
        # Seasons and categories are measured from each series' own first level.
        alike = model.season is None and not any(x.category for x in data.x)
        at_once = alike and not (share or model.sigma)
        self.in_one_pass = self._one_pass() if at_once else np.zeros(count, bool)
        self._one_by_one(np.flatnonzero(~self.in_one_pass).tolist(), progress)
        if len(self.failures) == count:
            reason = self.failures[0]
            raise InputError("many.all_failed", *reason.cures, name=str(self.names[0]), reason=reason)
        if share:
            self.shared = shared_terms(share, list(self.apart.values()))
            self.joint = dict(
                zip(self.apart, fit_jointly(list(self.apart.values()), self.shared), strict=True)
            )
        self._fill(self.joint or self.apart)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, index: int) -> Fit:
        """One series' whole fit. Raises `InputError` for one that failed."""
        index = range(len(self))[index]
        return self.joint[index] if index in self.joint else self.alone(index)

    def alone(self, index: int) -> Fit:
        """With nothing shared."""
        if index in self.failures:
            raise InputError.of(self.failures[index])
        if index not in self.apart:
            self.apart[index] = fit_problem(self._posed(index))
        return self.apart[index]

    @cached_property
    def ok(self) -> Mask:
        return np.isin(np.arange(len(self)), list(self.failures), invert=True)

    @cached_property
    def difference(self) -> FTest | None:
        """Against a separate curve for each series: of one curve for all, or else of the shared model."""
        by_itself = [self.apart[index] for index in np.flatnonzero(self.ok & ~self.in_one_pass).tolist()]
        sse = sum((fit.sum_of_squares for fit in by_itself), Decimal(float(self.sse[self.in_one_pass].sum())))
        df = sum(fit.df for fit in by_itself) + int(self.df[self.in_one_pass].sum())
        if self.joint:
            joint = list(self.joint.values())
            return f_test(sum((fit.sum_of_squares for fit in joint), Decimal()), joint[0].df, sse, df)
        if self.ok.sum() < 2:
            return None
        try:
            pooled = fit_problem(pose(self._only(np.append(self.ok, False)[self.codes]).data, self.model))
        except InputError:
            return None
        return f_test(pooled.sum_of_squares, pooled.df, sse, df)

    def to_frame(self) -> "pandas.DataFrame":
        """One row for each series: each coefficient with its error and p, then R², SSE, n and any failure."""
        import pandas

        suffixes = dict(zip(_BY_TERM, ("", " standard_error", " p_value"), strict=True))
        columns: list[tuple[str, Any]] = [
            (term + suffix, getattr(self, name)[:, place])
            for place, term in enumerate(self.terms)
            for name, suffix in suffixes.items()
        ]
        columns += [(name, getattr(self, name)) for name in (*_FIGURES, "n")]
        columns.append(("reason", [str(self.failures.get(index, "")) or None for index in range(len(self))]))
        frame = pandas.DataFrame(dict(enumerate(values for _, values in columns)))
        frame.columns = pandas.Index([name for name, _ in columns])
        return frame.set_axis(pandas.Index(list(self.names), name=self.groups.by_name))

    def _one_by_one(self, indices: Sequence[int], progress: Progress | None) -> None:
        problems: dict[int, Problem] = {}
        for index in indices:
            with self._trying(index):
                problems[index] = self._posed(index)
        plain: dict[int, Fit] = {}
        if self.whole.design is None:
            from .together import fit_together

            plain = fit_together(problems)
        for done, (index, problem) in enumerate(problems.items(), 1):
            with self._trying(index):
                self.apart[index] = plain.get(index) or fit_problem(problem)
            if progress:
                progress(done / len(problems))
        self.failures = dict(sorted(self.failures.items()))

    def _posed(self, index: int) -> Problem:
        return pose(self.groups.part(index), self.model, self.groups.rows_in(index, self.left_out))

    @contextmanager
    def _trying(self, index: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.failures[index] = error.message

    def _fill(self, fits: dict[int, Fit]) -> None:
        known = len(self.terms)
        self.terms = tuple(dict.fromkeys([*self.terms, *(t for fit in fits.values() for t in fit.terms)]))
        for name in _BY_TERM if len(self.terms) > known else ():
            more = np.full((len(self), len(self.terms) - known), np.nan)
            setattr(self, name, np.hstack([getattr(self, name), more]))
        for index, fit in fits.items():
            places = [self.terms.index(term) for term in fit.terms]
            for name in _BY_TERM:
                getattr(self, name)[index, places] = np.array(getattr(fit, name), float)
            for name in (*_FIGURES, "n", "df"):
                getattr(self, name)[index] = np.array(getattr(fit, name), float)

    def _only(self, rows: Mask) -> Problem:
        """Some of the used rows of all the series."""
        whole = self.whole
        if rows.all() and whole.used.all():
            return whole
        used = whole.used.copy()
        used[used] = rows
        return unchecked(arrays_of(whole.data, used), self.model)

    @np.errstate(all="ignore")
    def _one_pass(self) -> Mask:
        """Fills the rows of the series that need no judgement, and says which those are."""
        from scipy.special import stdtr

        problem, codes, count = self.whole, self.codes, len(self)
        if problem.design is None or not problem.n:
            return np.zeros(count, bool)
        sound = np.ones(count + 1, bool)  # the last is for rows in no series
        sound[-1] = False
        if (faulty := _faulty_rows(problem)) is not None:
            sound[codes[faulty]] = False
        if faulty is not None or codes.min() < 0:
            problem, codes = self._only(sound[codes]), codes[sound[codes]]
        assert problem.design is not None
        swept = solve_groups(problem, problem.design, codes, count) if problem.n else None
        if swept is None:
            return np.zeros(count, bool)
        n = np.bincount(codes, minlength=count)
        plain = swept.plain & (n > max(1, len(problem.unknowns)))
        if not problem.has_constant or problem.model.formula:
            plain &= _varies(problem, codes, count)
        if problem.model.logarithmic:
            plain &= np.abs(swept.coefficients[:, 0]) < 300  # e to that is well within float64's range

        def where_plain(values: Floats) -> Floats:
            return np.where(plain, values.T, np.nan).T

        df = n - len(problem.unknowns)
        sigma = where_plain(np.sqrt(swept.sse / df))
        values, errors = where_plain(swept.coefficients), sigma[:, None] * np.sqrt(swept.variances)
        p_values = 2 * stdtr(df[:, None], -np.abs(values / errors))
        self.terms = tuple(parameter.name for parameter in problem.parameters)
        self.coefficients, self.standard_errors, self.p_values = np.full((3, count, len(self.terms)), np.nan)
        for place, parameter in enumerate(problem.parameters):
            if (j := parameter.index) is None:
                self.coefficients[plain, place] = parameter.held_at
                continue
            value = np.exp(values[:, j]) if parameter.exponentiated else values[:, j]
            self.coefficients[:, place], self.p_values[:, place] = value, p_values[:, j]
            self.standard_errors[:, place] = errors[:, j] * value if parameter.exponentiated else errors[:, j]
        self.r_squared, self.residual_sd, self.sse = (
            where_plain(swept.r_squared),
            sigma,
            where_plain(swept.sse),
        )
        self.n, self.df = np.where(plain, n, 0), np.where(plain, df, 0)
        return np.asarray(plain)


def _faulty_rows(problem: Problem) -> Mask | None:
    """Those for which `pose` would refuse their series; None if there are none."""
    design, faulty = problem.design, np.zeros(problem.n, bool)
    assert design is not None
    if problem.model.family not in ("linear", "polynomial"):
        for tree in (*design.basis, design.offset, design.observed):
            faulty |= ~np.isfinite(problem.values_of(tree))
    if (weights := problem.weights) is not None:
        faulty |= ~((weights > 0) & (weights < np.inf))
    return faulty if faulty.any() else None


def _varies(problem: Problem, codes: Integers, count: int) -> Mask:
    """By series, whether some x differs by more than rounding."""
    varies = np.zeros(count, bool)
    for x in problem.x_values:
        low, high = np.full(count, np.inf), np.full(count, -np.inf)
        np.minimum.at(low, codes, x)
        np.maximum.at(high, codes, x)
        varies |= high - low > 4 * np.abs(np.spacing(high))
    return varies
