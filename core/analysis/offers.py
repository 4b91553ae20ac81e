"""Structure that a table has and its fit ignores: groups, replicates or seasons. Each comes with its cure."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..answers.diagnostics.sample import Sample, sample_of
from ..base.arrays import Floats, Integers, evenly_spaced
from ..base.distributions import f_p_value
from ..base.messages import Message
from ..base.notices import Cure, Notice
from ..fitting.fit import Fit
from ..problem.categories import MAX_LEVELS, column_names
from ..problem.data import Data
from ..problem.seasons import seasons_for, seasons_in
from ..reading import Column, Table

# What a group or a season would pass for.
MISTAKEN_FOR = tuple(
    f"diagnostics.{code}" for code in ("serial", "outlier", "outliers", "growing_spread", "shrinking_spread")
)
_LEVEL = 0.001
_LEAST_SHARE = 0.3  # of the scatter that the structure must explain, beyond what its terms would by chance
_COLUMNS_TRIED = 8
_CELLS_LOOKED_AT = 2000
_NUMBERED = re.compile(r"(\D*?)(\d{1,2}|[一二三四五六]|(?<=[ _.-])[a-h])(\D*)")
_REPEAT = re.compile(
    r"\b(rep(l(icate)?|eat)?|dup(licate)?|trial|run|well|reading|measurement|inj(ection)?|n)\b"
    r"|回|反復|繰り?返し?|試行|測定"
)
_CODES = re.compile(
    r"(.*[ _])?(id|code|group|lot|batch|site|plant|store|dept|sku|item|product|subject|class|type)"
    r"|.*(コード|番号|区分|群|ロット|グループ|id)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Gain:
    share: float
    p: float

    @property
    def plain(self) -> bool:
        return self.p < _LEVEL and self.share >= _LEAST_SHARE


def grouping_columns(table: Table, taken: Sequence[str] = ()) -> list[Column]:
    """Those whose few names each have several rows: text, or whole numbers under a header such as "lot"."""
    return [
        column
        for column in table.columns
        if column.name not in taken and _groups_rows(column, len(table.rows))
    ]


def _groups_rows(column: Column, count: int) -> bool:
    kind = column.sampled.kind  # reading a million cells to be sure would cost more than the fit
    if kind != "text" and not (kind == "number" and _CODES.fullmatch(column.name)):
        return False
    # Runs of neighbours and an even spread, since the rows may be sorted by the names or by anything else.
    sample = np.union1d(
        evenly_spaced(count, _CELLS_LOOKED_AT // 2), np.arange(min(count, _CELLS_LOOKED_AT // 2))
    )
    names = [name for index in sample.tolist() if (name := column.text(index))]
    distinct = len(set(names))
    return distinct > 1 and (
        len(names) >= 2 * distinct or (count > len(sample) and distinct < 0.98 * len(names))
    )


def replicate_columns(data: Data) -> list[str]:
    """y and the columns that are named as it is but for a number, if the name speaks of repeating."""

    def stem(column: Column) -> tuple[str, str] | None:
        parts = _NUMBERED.fullmatch(unicodedata.normalize("NFKC", column.name).lower())
        return (parts[1], parts[3]) if parts and column.kind == "number" else None

    y = data.y.column
    if data.table is None or y not in data.table.columns or y is None or not (own := stem(y)):
        return []
    taken = [x.column for x in data.x]
    names = [column.name for column in data.table.columns if column not in taken and stem(column) == own]
    return names if len(names) > 1 and _REPEAT.search(" ".join(own).replace("_", " ")) else []


def replicate_offer(data: Data) -> list[Notice]:
    if not (names := replicate_columns(data)):
        return []
    cure = Cure("many.cure_replicates", x=tuple(column_names(data.x)), y=tuple(names), replicates=True)
    if data.x[0].column is None:
        del cure.changes["x"]
    return [Notice("many.replicates_offered", cure, columns=names)]


@np.errstate(all="ignore")
def offers(fit: Fit, groups: bool = True) -> list[Notice]:
    """At most one, since groups hide the seasons. `groups` is whether the rows may still be split."""
    if fit.perfect or fit.df < 4 or not fit.residual_sd:
        return []
    if not np.isfinite(fit.residuals).all() or not 0 < (sample := sample_of(fit)).sse < np.inf:
        return []
    for found in (_splits(fit, sample) if groups else (), _seasons(fit, sample)):
        if plain := [(gain, notice) for gain, notice in found if gain.plain]:
            return [max(plain, key=lambda pair: pair[0].share)[1]]
    return []


def runs_offer(fit: Fit) -> list[Notice]:
    """For correlated rows: where x starts afresh with each name, they are several series and not one."""
    problem = fit.problem
    indices = np.flatnonzero(problem.used)[:_CELLS_LOOKED_AT].tolist()
    x, taken = problem.x[0].values[: len(indices)], [*column_names(problem.x), problem.y.name]
    for column in grouping_columns(problem.data.table, taken)[:_COLUMNS_TRIED] if problem.data.table else ():
        names = np.array([column.text(index) for index in indices])
        runs = np.split(x, np.flatnonzero(names[1:] != names[:-1]) + 1)
        overlap = max(map(min, runs)) < min(map(max, runs))
        if len(runs) == len(set(names)) > 1 and overlap:
            return [
                Notice("many.runs_offered", Cure("many.cure_for_each", by=column.name), column=column.name)
            ]
    return []


def _splits(fit: Fit, sample: Sample) -> Iterator[tuple[_Gain, Notice]]:
    problem, data = fit.problem, fit.problem.data
    if data.table is None:
        return
    x = column_names(problem.x)
    indices = np.flatnonzero(problem.used)[sample.indices].tolist()
    for column in grouping_columns(data.table, [*x, problem.y.name])[:_COLUMNS_TRIED]:
        names, codes = np.unique([column.text(index) for index in indices], return_inverse=True)
        # Names for the values of x, such as "low" and "high", are no groups: none could be fitted.
        if not any(_varies_within(values[sample.indices], codes) for values in problem.x_values):
            continue
        cures = [Cure("many.cure_for_each", by=column.name)]
        if (
            problem.model.family == "linear"
            and not problem.seasons
            and len(names) <= MAX_LEVELS
            and data.x[0].column
        ):
            coded = {} if column.kind == "text" else {"category": (*_codes_in(data), column.name)}
            label = Message("many.cure_category", column=column.name)
            cures.append(Cure(label, x=(*x, column.name), y=(problem.y.name,), **coded))
            if data.y.column not in data.table.columns:  # replicates stay as they are
                del cures[-1].changes["y"]
        gains = (_gain(sample, codes, basis) for basis in (sample.root_weights[:, None], sample.basis))
        gain = max(gains, key=lambda gain: (gain.plain, gain.share))
        yield gain, Notice("many.split_offered", *cures, column=column.name, percent=round(100 * gain.share))


def _codes_in(data: Data) -> list[str]:
    return list(
        dict.fromkeys(x.category.name for x in data.x if x.category and x.column and x.column.kind != "text")
    )


def _seasons(fit: Fit, sample: Sample) -> Iterator[tuple[_Gain, Notice]]:
    problem, x = fit.problem, fit.problem.x[0]
    if len(problem.x) > 1 or problem.seasons or problem.design is None or max(map(abs, x.extent)) > 2e6:
        return
    dates = x.values[sample.indices]
    for name in seasons_for(x):
        levels = seasons_in(name, x).levels_at(dates)
        codes, in_time = np.unique(levels, return_inverse=True)[1], levels[np.argsort(dates)]
        # A season must have come round again, or any bend would pass for one.
        if codes.max() and np.count_nonzero(np.diff(in_time)) + 1 >= 1.5 * (codes.max() + 1):
            gain = _gain(sample, codes, sample.root_weights[:, None])
            cure = Cure(f"seasons.cure_{name}", season=name)
            yield gain, Notice(f"seasons.{name}_offered", cure, percent=round(100 * gain.share))


def _varies_within(x: Floats, codes: Integers) -> bool:
    firsts = np.unique(codes, return_index=True)[1]
    return 2 * len(np.unique(codes[x != x[firsts][codes]])) > len(firsts)


def _gain(sample: Sample, codes: Integers, basis: Floats) -> _Gain:
    """From letting each group follow `basis` on its own. A whole refit would gain a little more."""
    order = np.argsort(codes, kind="stable")
    firsts, columns = np.searchsorted(codes[order], np.arange(codes.max() + 1)), basis[order]
    if len(firsts) * basis.shape[1] ** 2 > 1e6 or basis.shape[1] > 16:
        return _Gain(0.0, 1.0)
    squares, axes = np.linalg.eigh(np.add.reduceat(columns[:, :, None] * columns[:, None, :], firsts))
    along = np.vecmat(np.add.reduceat(columns * sample.residuals[order, None], firsts), axes)
    kept = squares > 1e-10 * squares[:, -1:]
    explained, extra = float((along[kept] ** 2 / squares[kept]).sum()), int(kept.sum()) - basis.shape[1]
    if extra < 1 or (df := sample.df - extra) < 2:
        return _Gain(0.0, 1.0)
    left = max(sample.sse - explained, 1e-16 * sample.sse) / df
    return _Gain(1 - left / (sample.sse / sample.df), f_p_value(explained / extra / left, extra, df))
