"""Many series in one result. A series gets its six methods only when it is opened."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, overload

import numpy as np

from ..answers.error_bars import sigma_offer
from ..answers.estimates import intervals_of_each
from ..answers.meanings import common_names
from ..answers.prediction import Interval
from ..base.arrays import evenly_spaced, finite
from ..base.display import rounded
from ..base.distributions import t_critical
from ..base.messages import Language, Message
from ..base.notices import Cure, Notice
from ..fitting.each import Fits
from ..fitting.notes import left_out_notices
from ..fitting.shared import first_levels
from ..problem.seasons import seasons_for
from .offers import offers, replicate_columns, replicate_offer
from .series import Series

if TYPE_CHECKING:
    from .listing import Listing

_MOST_EXAMINED = 32  # series; more would hold up the first screen, and some would raise a false alarm
_MOST_ROWS_EXAMINED = 50_000
_SMALLEST_P_SHOWN = 1e-4
_TRIED_FOR_SEASONS = 8


class Listed(Series):
    """A series as the list of all shows it: what its fit says, and nothing that needs another fit."""

    direct = None

    @cached_property
    def notices(self) -> list[Notice]:
        return [*self.fit_notices(), *left_out_notices(self.fit, None)]


class Many(Sequence[Series]):
    """Each series is its own fit, with nothing shared, since that is what Excel's methods work on."""

    def __init__(self, fits: Fits) -> None:
        self.fits, self.names = fits, fits.names
        self._opened: dict[int, Series] = {}
        self._profiles = lru_cache(maxsize=2)(self._all_intervals)
        self._doubts: dict[int, list[Notice]] = {}
        self.examined = len(fits) <= _MOST_EXAMINED and fits.whole.n <= _MOST_ROWS_EXAMINED
        self.listing: Listing | None = None  # see `listing_of`

    def __len__(self) -> int:
        return len(self.fits)

    @overload
    def __getitem__(self, index: int) -> Series: ...
    @overload
    def __getitem__(self, index: slice) -> list[Series]: ...
    def __getitem__(self, index: int | slice) -> Series | list[Series]:
        """Raises `InputError` for a series that failed."""
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        if index not in self._opened:
            self._opened[index] = Series(self.fits.alone(index), splittable=False)
        return self._opened[index]

    def place_of(self, name: str | None) -> tuple[int, list[Notice]]:
        """The series to open, and an error if that cannot be the one named."""
        first, place = int(self.fits.ok.argmax()), self._places.get((name or "").strip())
        if name is None:
            return first, []
        if place is not None and place not in self.fits.failures:
            return place, []
        cure = Cure("many.cure_open", series=self.names[first])
        if place is None:
            return first, [Notice("many.no_such_series", cure, level="error", name=name, names=self.names)]
        reason = self.fits.failures[place]
        return first, [
            Notice("many.failed_one", *reason.cures, cure, level="error", name=name, reason=reason)
        ]

    @cached_property
    def notices(self) -> list[Notice]:
        """About the table and the series as a whole."""
        groups, failures = self.fits.groups, self.fits.failures
        notices = list(map(Notice.of, groups.data.notes))
        if rows := [row for row in groups.unnamed_rows if row not in self.fits.left_out]:
            notices.append(Notice("many.unnamed_rows", column=groups.by_name, rows=rows))
        if failures:
            names, reason = [self.names[index] for index in failures], next(iter(failures.values()))
            key = "many.failed_one" if len(names) == 1 else "many.failed_several"
            notices.append(Notice(key, *reason.cures, names=names, name=names[0], reason=reason))
        if not self.examined:
            notices.append(Notice("many.not_examined", level="remark"))
        return [*notices, *self._columns(), *self._seasons(), *self._baselines()]

    def _baselines(self) -> Iterator[Notice]:
        firsts = {tuple(first_levels(fit.problem, fit.terms)) for fit in self.fits.apart.values()}
        if len(firsts) > 1:
            yield Notice("many.other_baselines")

    def _columns(self) -> list[Notice]:
        """Those that could be put to better use."""
        groups = self.fits.groups
        if len(groups.ys) == 1:
            return replicate_offer(groups.data) + sigma_offer(self.fits.whole)
        names = [y.name for y in groups.ys]
        if groups.replicates or not set(names) <= set(replicate_columns(groups.data)):
            return []
        return [Notice("many.replicates_apart", Cure("many.cure_replicates", replicates=True), columns=names)]

    def _seasons(self) -> Iterator[Notice]:
        """A few series speak for all."""
        ok = np.flatnonzero(self.fits.ok)
        if self.fits.model.season is None and seasons_for(self.fits.whole.x[0]):
            for index in ok[evenly_spaced(len(ok), _TRIED_FOR_SEASONS)].tolist():
                if found := offers(self.fits.alone(index), groups=False):
                    yield about(found[0], self.names[index])
                    return

    @cached_property
    def names_of_terms(self) -> dict[str, Message]:
        """What a ready-made curve's letters stand for."""
        return common_names((self.fits.joint or self.fits.apart).values())

    @cached_property
    def difference(self) -> Message | None:
        """In one sentence, whether the series really differ."""
        test, shared = self.fits.difference, self.fits.shared
        if test is None:
            return None
        p = f"< {_SMALLEST_P_SHOWN:.4f}" if test.p < _SMALLEST_P_SHOWN else f"= {rounded(test.p, 2)}"
        f = "∞" if np.isinf(test.f) else rounded(test.f, 3)
        figures = f"F({test.df[0]}, {test.df[1]}) = {f}, p {p}"
        if shared:
            key = "many.sharing_hurts" if test.significant else "many.sharing_holds"
            return Message(
                key, terms=[self.names_of_terms.get(word, word) for word in self.fits.share], figures=figures
            )
        return Message("many.differ" if test.significant else "many.alike", figures=figures)

    def fit_to_dict(self, index: int, confidence: float) -> dict[str, object]:
        """What `Fit.to_dict` would give for a series of the one pass."""
        fits = self.fits
        lists = ("coefficients", "standard_errors", "p_values")
        return (
            {"terms": list(fits.terms)}
            | {name: list(map(finite, getattr(fits, name)[index].tolist())) for name in lists}
            | {
                name: finite(float(getattr(fits, name)[index]))
                for name in ("r_squared", "residual_sd", "sse")
            }
            | {"df": int(fits.df[index]), "converged": True, "intervals": self._intervals(index, confidence)}
        )

    def _intervals(self, index: int, confidence: float) -> list[list[float | None]]:
        fits = self.fits
        values, errors = fits.coefficients[index], fits.standard_errors[index]
        halves = np.multiply.outer(np.nan_to_num(errors), [-1, 1]) * t_critical(
            confidence, int(fits.df[index])
        )
        ends = values[:, None] + halves
        if fits.model.logarithmic and fits.terms[0] == "a":  # its logarithm is what was fitted
            ends[0] = values[0] * np.exp(halves[0] / values[0])
        return [list(map(finite, pair)) for pair in ends.tolist()]

    def listed(self, index: int) -> Series:
        series = Listed(self.fits[index])
        if series.fit.estimator == "iterative":
            series.intervals = lambda confidence: self._profiles(confidence)[index]
        return series

    def _all_intervals(self, confidence: float) -> dict[int, list[Interval]]:
        fits = self.fits.joint or self.fits.apart
        return dict(zip(fits, intervals_of_each(list(fits.values()), confidence), strict=True))

    def doubts_of(self, index: int) -> list[Notice]:
        """What it takes a profile or a diagnosis to find, which is sought in each of a few series."""
        if not (self.examined and self.fits.ok[index]):
            return []
        if index not in self._doubts:
            found = [*self.listed(index).open_parameters(), *self[index].findings]
            self._doubts[index] = list(map(Notice.of, found))
        return self._doubts[index]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}


class _OfSeries(Notice):
    """Worded with its series' name, and otherwise the notice that it was."""

    __slots__ = ("_name", "_others")

    def __init__(self, notice: Notice, name: str, others: Sequence[str]) -> None:
        # A question that one series cannot answer does not hold up the others.
        level = "warning" if notice.level == "error" else notice.level
        super().__init__(notice.key, *notice.cures, level=level, **notice.values)
        self._name, self._others = name, others

    def text(self, language: Language = "en") -> str:
        key = "many.about_several" if self._others else "many.about"
        return Message(key, name=self._name, notice=super().text(language), others=self._others).text(
            language
        )


def about(notice: Notice, name: str, names: Sequence[str] = ()) -> Notice:
    """`names` are all the series that have a notice of this sort."""
    return _OfSeries(notice, name, [other for other in names if other != name])
