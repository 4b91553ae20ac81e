"""A laboratory's sheet: parameters, derived results, χ², and the figures of a calibration."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain, repeat

from ...analysis.results import Results
from ...analysis.typed_in import CONTROLS
from ...answers.derived import derived_tree
from ...answers.estimates import Estimate
from ...answers.limits import DETECTION, QUANTITATION, limits_of
from ...answers.meanings import following, labels
from ...answers.validation import Level, Validation
from ...base.messages import Message, Translator
from ...formula import Name, Node, derivative, names, to_excel
from ...present.laboratory import (
    bound_titles,
    derived_note,
    interval_note,
    lack_of_fit_note,
    limits_note,
    weightings_table,
)
from ...present.sections import calibration_sections
from ...sheets.cells import Area, Cell, Value
from . import newton
from .answer_cells import MOST_LIVE, Links, linked, result, typed
from .book import Page, text_literal
from .limits import limit_formula, pure_error_formulas, sigma_formula
from .live_fit import LiveFit
from .standards import lay_out_standards

_EXPORTED = Cell(Message("workbook.exported"), style="aside")
_MOST_LEVELS = 200
_MOST_PAIRED = 300  # standards; lack of fit compares each with each


class LaboratorySheets:
    """Results and Standards. Each is begun when a series first has something for it."""

    def __init__(self, status: Cell, t: Translator, notes: Sequence[Message] = ()) -> None:
        self.status, self.t, self.notes = status, t, notes
        self.results, self.standards = Page(t("lab.sheet"), True), Page(t("workbook.standards"), True)

    @property
    def pages(self) -> list[Page]:
        return [page for page in (self.results, self.standards) if page.cells]

    def add(
        self, results: Results, live: LiveFit | None, name: str | None = None, links: Links | None = None
    ) -> str | None:
        """`name` is that of one series of many. Gives the cell of the LOQ, which marks the samples."""
        columns = []
        if calibrates(results):
            self.standards.begin(
                Message("tables.recoveries"), self.status, name, *self.notes, Message("use.recovery")
            )
            columns = lay_out_standards(self.standards, results.fit, live)
        if not has_results(results):
            return None
        self.results.begin(self.results.name, self.status, name, *self.notes)
        block = _Block(self.results, results, live, links, self.t)
        block.estimates()
        if _has_limits(results):
            block.calibration(columns)
        return block.loq


def has_results(results: Results) -> bool:
    found = results.measurements
    return bool(found.leads_with_parameters or found.derived or _has_limits(results))


def _has_limits(results: Results) -> bool:
    return bool(results.measurements.validates or results.measurements.controls or results.answers.limits)


def calibrates(results: Results) -> bool:
    return results.problem.invertible and any(s.key == "recovery" for s in calibration_sections(results))


class _Block:
    """One series' part of the sheet of results."""

    def __init__(
        self, page: Page, results: Results, live: LiveFit | None, links: Links | None, t: Translator
    ) -> None:
        self.page, self.results, self.fit, self.live, self.t = page, results, results.fit, live, t
        self.links, self.found = links, results.measurements
        self.loq: str | None = None

    def estimates(self) -> None:
        if self.found.leads_with_parameters:
            self._parameters()
        if self.found.derived:
            trees = dict(self.results.analysis.derive)
            derived = [(each, derived_tree(self.fit, trees[str(each.name)])) for each in self.found.derived]
            self._estimates("lab.derived", derived, symmetric=True)
            self.page.note(derived_note(self.results.analysis.derive))

    def calibration(self, standards: Sequence[str]) -> None:
        """`standards` are the ranges of their known and back-calculated x, where those are live."""
        page, found = self.page, self.found
        self._limits()
        if found.validates or found.controls:
            page.next_row += 1
            limit = Cell(self.results.analysis.tolerance, style="input")
            self.tolerance = page.line(Message("lab.tolerance"), limit)
        if found.validates:
            self._validation(self.results.shown.validation, standards)
        if found.controls:
            self._controls(found.controls)

    def _parameters(self) -> None:
        fit, page = self.fit, self.page
        sums = self.live.sums if self.live and not fit.shared else None
        trees = [*(Name(str(place)) for place, _ in labels(fit).values()), *following(fit).values()]
        pairs = list(zip(self.found.parameters, trees, strict=True))
        # A transformed interval is not symmetric, and a profile takes a search.
        self._estimates("lab.parameters", pairs, fit.estimator == "exact" and not fit.curve.logarithmic)
        page.note(interval_note(fit))
        if fit.chi_square is not None and fit.chi_square_p is not None:
            page.formula("χ²", sums.sse if sums else "", fit.chi_square)
            page.formula("χ²/df", f"{sums.sse}/{sums.df}" if sums else "", fit.chi_square / fit.df)
            page.formula("p", f"CHIDIST({sums.sse},{sums.df})" if sums else "", fit.chi_square_p)

    def _estimates(self, title: str, estimates: Sequence[tuple[Estimate, Node]], symmetric: bool) -> None:
        page, live, confidence = self.page, self.live, self.results.analysis.confidence
        page.section(Message(title), Message("lab.value"), Message("lab.error"), *bound_titles(confidence))
        for estimate, tree in estimates:
            value, error = (Area(page.next_row, column) for column in (1, 2))
            formulas: list[str | None] = [None] * 4
            if live:
                formulas[:2] = self._propagated(live, tree, estimate)
            if live and symmetric and formulas[1]:
                halves = (f"{sign}{live.quantile(confidence)}*{error}" for sign in "-+")
                formulas[2:] = (
                    f"{value}*EXP({half}/{value})" if estimate.of_logarithm else f"{value}{half}"
                    for half in halves
                )
            ends = (Message("lab.open") if math.isinf(end) else end for end in estimate.interval)
            cells = map(Cell, (estimate.value, estimate.standard_error, *ends), formulas)
            page.line(
                estimate.name,
                *cells,
                *([] if formulas[2] else [Cell(Message("lab.interval_exported"), style="aside")]),
            )

    def _propagated(self, live: LiveFit, tree: Node, estimate: Estimate) -> list[str | None]:
        """Formulas for the value, and for its error by the delta method."""
        cells, terms = {}, []
        parameters = {place: self.fit.problem.parameters[int(place)] for place in names(tree)}
        for place, parameter in parameters.items():
            cell = (
                f"({parameter.held_at!r})" if parameter.index is None else live.coefficients[parameter.index]
            )
            cells[place] = f"EXP({cell})" if parameter.exponentiated else cell
        for place, parameter in parameters.items():
            if parameter.index is not None:
                slope = f"({to_excel(derivative(tree, place), cells)})"
                slope += f"*{cells[place]}" if parameter.exponentiated else ""
                terms.append(f"{slope}*INDEX({live.directions},{parameter.index + 1},0)")
        loadings = "+".join(terms)
        error = f"{live.sums.scale}*SQRT(SUM(MMULT({loadings},{live.inverse})*({loadings})))"
        known = terms and math.isfinite(estimate.standard_error) and len(error) < 8000
        return [to_excel(tree, cells), error if known else None]

    def _limits(self) -> None:
        limits, live = limits_of(self.fit), self.live
        self.page.section(Message("lab.limits"), "")
        label = Message("lab.sigma", source=Message(f"lab.sigma_{limits.source}"))
        sigma = self._figure(label, limits.sigma, sigma_formula(live, limits.source) if live else None)
        for key, times, value in (("lab.lod", DETECTION, limits.lod), ("lab.loq", QUANTITATION, limits.loq)):
            formula = limit_formula(live, f"{times}*{sigma}", Message(key), value) if live else None
            self.loq = self._figure(Message(key), value, formula)
        self.page.note(limits_note(self.fit))

    def _validation(self, validation: Validation, columns: Sequence[str]) -> None:
        page = self.page
        self._lack_of_fit(validation)
        if not validation.levels:
            return
        self._level_titles("lab.levels")
        for level in validation.levels[:_MOST_LEVELS]:
            self._level(level, columns)
        if len(validation.levels) > _MOST_LEVELS:
            page.note(Message("tables.first_rows", shown=_MOST_LEVELS, count=len(validation.levels)))
        page.note(Message("lab.no_compliance"))
        table = weightings_table(self.fit, validation)
        page.section(table.title, Message("lab.summed_error"), Message("tables.note"))
        for row, each in zip(table.rows, validation.weightings, strict=True):
            name, note = (cell if isinstance(cell, Message | str) else None for cell in row[::2])
            page.line(name, Cell(each.error, decimals=1), Cell(note or _EXPORTED.value, style="aside"))

    def _lack_of_fit(self, validation: Validation) -> None:
        page, live, fit, lack = self.page, self.live, self.fit, validation.lack_of_fit
        if lack and live and not fit.shared and fit.n <= _MOST_PAIRED:
            (within, levels), sums = pure_error_formulas(live), live.sums
            page.section(Message("lab.lack_of_fit_title"), "")
            pure = page.formula(Message("lab.pure_error"), within, lack.pure_error)
            pure_df = page.formula(Message("lab.pure_df"), f"{sums.count}-{levels}", float(lack.df[1]))
            df = page.formula(Message("lab.lack_df"), f"{sums.df}-{pure_df}", float(lack.df[0]))
            f = page.formula("F", f"MAX(0,{sums.sse}-{pure})/{df}/({pure}/{pure_df})", lack.f)
            page.formula("p", f"FDIST({f},{df},{pure_df})", lack.p)
        page.note(Message("lab.as_exported", text=lack_of_fit_note(validation)))

    def _figure(self, label: Message, value: float, formula: str | None) -> str:
        return self.page.far(self.page.line(label, Cell(value, formula), *([] if formula else [_EXPORTED])))

    def _controls(self, levels: Sequence[Level]) -> None:
        """Each reading calculated back, and then the levels from those."""
        page, live, links, problem = self.page, self.live, self.links, self.fit.problem
        each = (zip(repeat(level.x), level.readings, level.found, level.rows) for level in levels)
        readings = list(chain.from_iterable(each))[:MOST_LIVE]
        page.section(
            Message("lab.controls"), problem.x[0].name, problem.y.name, Message("tables.back_calculated")
        )
        top, seen = page.next_row, Counter[int]()
        page.names[CONTROLS] = Area(top, 1, len(readings), 2)
        if live:
            live.working.section(Message("lab.controls"), *newton.step_titles(live))
        for x, y, found, row in readings:
            cells, formula = [typed(problem.x[0], x), typed(problem.y, y)], None
            if links and row:
                cells = [linked(c, links.mean(s, [row], seen[row])) for c, s in zip(cells, "xy", strict=True)]
                seen[row] += 1
            if live:
                known, reading = (page.far(Area(page.next_row, column)) for column in (1, 2))
                formula = newton.root_formula(live, known, reading, (x, y))
            label = Message("workbook.from_row", row=row) if row else None
            page.line(label, *cells, result(problem.x[0], found, formula))
        self._level_titles("lab.controls")
        columns = [page.far(Area(top, at, len(readings))) for at in (1, 3)]
        for level in levels[:_MOST_LEVELS]:
            self._level(level, columns if live and len(readings) < MOST_LIVE else [])

    def _level_titles(self, title: str) -> None:
        keys = (
            "tables.readings",
            "lab.mean_found",
            "lab.rsd",
            "tables.recovery",
            "lab.tolerance",
            "tables.note",
        )
        self.page.section(Message(title), self.fit.problem.x[0].name, *map(Message, keys))

    def _level(self, level: Level, columns: Sequence[str]) -> None:
        """`columns` are the ranges of the readings' known and back-calculated x, where those are live."""
        x, count, mean, rsd, recovery = (Area(self.page.next_row, column) for column in range(1, 6))
        formulas: list[str | None] = [None] * 6
        words: dict[bool | None, Value] = {
            True: Message("lab.within"),
            False: Message("lab.beyond"),
            None: "",
        }
        if columns:
            known, back = columns
            here, limit = f"ISNUMBER({known})*({known}={x})", self.tolerance.absolute
            inside = f"IFERROR(AND(ABS({recovery}-100)<={limit},N({rsd})<={limit}),FALSE)"
            yes, no, low = (text_literal(self.t(f"lab.{key}")) for key in ("within", "beyond", "below_loq"))
            formulas = [
                f"SUM({here})",
                f"IF(SUM({here}*ISNUMBER({back}))={count},AVERAGE(IF({here},{back})),NA())",
                f"IF({x}=0,NA(),100*STDEV(IF({here},{back}))/ABS({mean}))",
                f"100*{mean}/{x}",
                f'IF({x}=0,"",IF({inside},{yes},{no}))',
                f'IF(AND({x}<>0,COUNT({mean},{self.loq})=2,{mean}<{self.loq}),{low},"")',
            ]
        verdict = words[level.within(self.results.analysis.tolerance)]
        self.page.line(
            None,
            Cell(level.x),
            Cell(float(len(level.rows)), formulas[0]),
            result(self.fit.problem.x[0], level.mean, formulas[1]),
            Cell(level.rsd, formulas[2], decimals=1),
            Cell(level.recovery, formulas[3], decimals=1),
            Cell(verdict, formulas[4]),
            Cell(Message("lab.below_loq") if level.below_loq else "", formulas[5]),
        )
