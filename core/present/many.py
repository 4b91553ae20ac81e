"""Many series as tables: a row for each, and each answer's tables stacked into one."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ..analysis.results import Results
from ..base.display import shown
from ..base.messages import Message
from ..base.tabular import Cell, Tabular, Value
from ..fitting.equation import term_columns
from ..problem.account import summary
from ..problem.categories import as_typed, column_names
from ..problem.model import model_name
from .compared import Compared, compared_derived, compared_parameters
from .laboratory import bound_titles, estimate_cells, interval_cell
from .sections import Part, Section, sections_of

Point = tuple[float, ...]
MOST_FORECASTS = 24  # beside a series' coefficients; any number have a table of their own
Column = tuple[Cell, Sequence[Cell]]


def series_title(results: Results) -> Message | str:
    """What the series are the values of."""
    return results.fits.groups.by_name or Message("many.series")


def overview(results: Results) -> Message:
    fits = results.fits
    whole, by = fits.whole, fits.groups.by_name
    return Message(
        "many.overview_by" if by else "many.overview",
        count=len(fits),
        by=by,
        model=model_name(fits.model.name),
        y=[y.name for y in fits.groups.ys],
        x=column_names(whole.x),
        rows=summary(whole),
    )


def term_titles(results: Results) -> dict[str, Message | str]:
    """Each term's heading, in the order shown. A nonlinear formula's are `compared_parameters`."""
    fit, terms = results.fit, results.fits.terms
    if results.fits.whole.design is None:
        return {}
    titles = {fit.terms[place]: title for place, title in term_columns(fit)}
    seasonal = fit.problem.seasons.labels if fit.problem.seasons else {}
    return titles | {term: seasonal.get(term, term) for term in terms if term not in titles}


def series_table(
    results: Results, brief: bool = False, forecasts: bool = True, profiled: bool = True, noted: bool = True
) -> Tabular:
    """`brief` is for reading: without p-values, or the effect of each season.

    Unless it is `profiled`, a curve's parameters have their errors in the place of their intervals.
    """
    fits, listing = results.fits, results.listing
    columns: list[Column] = [(series_title(results), list(map(str, fits.names)))]
    columns += _forecasts(results) if forecasts else []
    for compared in (*compared_derived(results), *compared_parameters(results, profiled)):
        columns += _estimates(results, compared, brief, profiled)
    for term, title in term_titles(results).items():
        if brief and fits.model.season and term.startswith(f"{fits.model.season}["):
            continue
        place, shared = fits.terms.index(term), term in fits.shared
        columns.append(
            (Message("many.shared", term=title) if shared else title, _cells(fits.coefficients[:, place]))
        )
        error = Message("many.error") if brief else Message("many.error_of", term=title)
        columns.append((error, _cells(fits.standard_errors[:, place], 3)))
        if not brief:
            columns.append((Message("many.p_of", term=title), _cells(fits.p_values[:, place])))
    columns += [("R²", _cells(fits.r_squared, 5)), ("n", [int(n) or None for n in fits.n])]
    if not brief:
        columns.append((Message("many.residual_sd"), _cells(fits.residual_sd)))
    if fits.model.sigma:
        columns += _chi_squares(results)
    if results.analysis.lead_time is not None:
        stocks = {index: each.stock.with_forecast for index, each in listing.asked.items() if each.stock}
        columns.append((Message("tables.stock"), [stocks.get(index) for index in range(len(fits))]))
    notes = [_note(results, i) for i in range(len(fits))]
    if noted and any(notes):
        columns.append((Message("tables.note"), notes))
    return Tabular([title for title, _ in columns], list(zip(*(cells for _, cells in columns), strict=True)))


def figure_titles(title: Message | str, confidence: float) -> list[Message | str]:
    """Of a value, its error and its interval's ends."""
    ends = (Message("many.part_of", term=title, part=bound) for bound in bound_titles(confidence))
    return [title, Message("many.error_of", term=title), *ends]


def _estimates(results: Results, compared: Compared, brief: bool, profiled: bool) -> list[Column]:
    found, confidence = (
        list(map(compared.estimates.get, range(len(results.fits)))),
        results.analysis.confidence,
    )
    figures = list(zip(*(estimate_cells(each) if each else [None] * 4 for each in found), strict=True))
    if not brief:
        return list(zip(figure_titles(compared.title, confidence), figures, strict=True))
    if not profiled:
        return [(compared.title, figures[0]), (Message("many.error"), figures[1])]
    intervals = [interval_cell(each) if each else None for each in found]
    return [(compared.title, figures[0]), (Message("lab.interval", percent=100 * confidence), intervals)]


def _cells(values: np.ndarray, digits: int = 6) -> list[Cell]:
    return [Value(value, digits=digits) if math.isfinite(value) else None for value in values.tolist()]


def _chi_squares(results: Results) -> list[Column]:
    figures = np.full((3, len(results.fits)), np.nan)
    for index, each in results.listing.asked.items():
        figures[:, index] = np.array([each.fit.chi_square, each.fit.df, each.fit.chi_square_p], float)
    squares, df, p = figures
    return [
        ("χ²", _cells(squares, 4)),
        ("χ²/df", _cells(squares / np.maximum(df, 1), 3)),
        ("p", _cells(p, 2)),
    ]


def notes_table(results: Results) -> Tabular:
    """Every note of each series, for paper, where a column of them would run off the page."""
    rows = [(str(name), note) for i, name in enumerate(results.fits.names) for note in _notes(results, i)]
    return Tabular([series_title(results), Message("tables.note")], rows)


def _notes(results: Results, index: int) -> Sequence[Message]:
    """A forecast is past the data by its nature, which one notice says for all."""
    if failure := results.fits.failures.get(index):
        return [failure]
    return [notice for notice in results.listing.warnings_of(index) if notice.key != "use.extrapolation"]


def _note(results: Results, index: int) -> Message | None:
    notes = _notes(results, index)
    return (
        Message("many.and_more", notice=notes[0], count=len(notes) - 1)
        if notes[1:]
        else next(iter(notes), None)
    )


def forecast_points(results: Results) -> dict[Point, Message]:
    """The title of each point that some series is forecast at. None if there are too many.

    A series that ends early has its next periods under their own dates, so that a column can be summed.
    """
    asked = [each for each in results.listing.asked.values() if len(each.answers.predictions)]
    points = sorted({point for each in asked for point in points_of(each)})
    if not 0 < len(points) <= MOST_FORECASTS:
        return {}
    texts = [
        values if isinstance(values, list) else [shown(value, x.kind) for value in values.tolist()]
        for x, values in as_typed(asked[0].problem.x, list(np.array(points).T))
    ]
    titles = (Message("many.forecast_at", x=", ".join(words)) for words in zip(*texts, strict=True))
    return dict(zip(points, titles, strict=True))


def points_of(results: Results) -> list[Point]:
    return list(zip(*(x.tolist() for x in results.answers.predictions.x), strict=True))


def _forecasts(results: Results) -> list[Column]:
    titles, kind = forecast_points(results), results.problem.y.kind
    columns: dict[Point, list[Cell]] = {point: [None] * len(results.fits) for point in titles}
    for index, each in results.listing.asked.items() if titles else ():
        for point, value in zip(points_of(each), each.answers.predictions.y.tolist(), strict=True):
            columns[point][index] = Value(value, kind, 6)
    return list(zip(titles.values(), columns.values(), strict=True))


def sections_of_all(
    results: Results, sections: Callable[[Results], Iterator[Section] | Sequence[Section]] = sections_of
) -> list[Section]:
    """A single fit's `sections`, each for all the series at once."""
    if results.many is None:
        return list(sections(results))
    by_key: dict[str, dict[int, Section]] = {}
    for index, each in results.listing.asked.items():
        for section in sections(each):
            by_key.setdefault(section.key, {})[index] = section
    return [Section(key, partial(_stacked, results, found)) for key, found in by_key.items()]


def _stacked(results: Results, sections: dict[int, Section], at_most: int | None) -> list[Part]:
    tables: dict[str, list[tuple[int, Tabular]]] = {}
    notes: dict[str, dict[int, Message]] = {}
    rows = done = 0
    for index, section in sections.items():
        if at_most is not None and rows >= at_most:
            break
        done += 1
        for part in section.parts(at_most):
            if not isinstance(part, Tabular):
                notes.setdefault(part.key, {})[index] = part
            elif part.rows:
                tables.setdefault(repr(part.title), []).append((index, part))
                rows += len(part.rows)
    parts: list[Part] = [_joined(results, found) for found in tables.values()]
    for found in notes.values():
        named = [Message("many.about", name=results.fits.names[i], notice=note) for i, note in found.items()]
        same = len(found) > 1 and len({note.text() for note in found.values()}) == 1
        parts += [next(iter(found.values()))] if same else named
    if done < len(sections):
        parts.append(Message("many.first_series", shown=done, count=len(sections)))
    return parts


def _joined(results: Results, tables: Sequence[tuple[int, Tabular]]) -> Tabular:
    """Columns are matched by their headings, since one series may have a column that another lacks."""
    headings: dict[tuple[str, int], Cell] = {}
    records = []
    for index, table in tables:
        header = [_for_any_y(results, index, cell) for cell in table.header or [None] * len(table.rows[0])]
        names = list(map(repr, header))
        keys = [(name, names[:place].count(name)) for place, name in enumerate(names)]
        headings |= dict(zip(keys, header, strict=True))
        records += [
            (str(results.fits.names[index]), dict(zip(keys, row, strict=False))) for row in table.rows
        ]
    rows = [(name, *map(record.get, headings)) for name, record in records]
    count = sum(table.count or len(table.rows) for _, table in tables)
    return Tabular([series_title(results), *headings.values()], rows, tables[0][1].title, count)


def _for_any_y(results: Results, index: int, heading: Cell) -> Cell:
    groups = results.fits.groups
    if len(groups.ys) == 1 or groups.replicates:
        return heading
    own = results.listing[index].problem.y.name
    if isinstance(heading, Message) and heading.values.get("y") == own:
        return Message(heading.key, **heading.values | {"y": "y"})
    return "y" if heading == own else heading
