"""A laboratory's sheet: parameters, derived results, χ², and the figures of a calibration."""

import math
from collections.abc import Sequence

from ...analysis.results import Results
from ...answers.estimates import Estimate, derived_tree
from ...answers.limits import DETECTION, QUANTITATION
from ...answers.meanings import following, labels
from ...answers.validation import Level, Validation
from ...base.messages import Message, Translator
from ...formula import Name, Node, derivative, names, to_excel
from ...present.laboratory import derived_note, interval_note, limits_parts, weightings_table
from ...sheets.cells import Area, Cell, Value
from . import newton
from .answer_cells import DASH, MOST_LIVE, result, typed, working_line
from .book import Page, text_literal
from .live_fit import LiveFit

_EXPORTED = Cell(Message("workbook.exported"), style="aside")
_MOST_LEVELS = 200


class LaboratorySheet:
    def __init__(self, results: Results, live: LiveFit | None, t: Translator) -> None:
        self.results, self.fit, self.live, self.t = results, results.fit, live, t
        self.page = Page(t("lab.sheet"), guarded=True)
        self.loq: str | None = None  # its cell, by which the samples are marked

    def lay_out(self, status: Cell, standards: Page | None) -> bool:
        """Whether there is anything to show."""
        page, found = self.page, self.results.measurements
        if not (found.leads_with_parameters or found.derived or found.validates or found.controls):
            return False
        page.line(page.name, style="title")
        page.status(status)
        page.start_arrays()
        if found.leads_with_parameters:
            self._parameters()
        if found.derived:
            trees = dict(self.results.analysis.derive)
            derived = [(each, derived_tree(self.fit, trees[str(each.name)])) for each in found.derived]
            self._estimates("lab.derived", derived, symmetric=True)
            page.note(derived_note(self.results.analysis.derive))
        if found.validates or found.controls:
            page.next_row += 1
            self.tolerance = page.line(
                Message("lab.tolerance"), Cell(self.results.analysis.tolerance, style="input")
            )
        if found.validates:
            self._validation(self.results.shown.validation, standards)
        if found.controls:
            self._controls(found.controls)
        return True

    def _parameters(self) -> None:
        fit, page, sums = self.fit, self.page, self.live and self.live.sums
        trees = [*(Name(str(place)) for place, _ in labels(fit)), *(tree for _, tree in following(fit))]
        pairs = list(zip(self.results.measurements.parameters, trees, strict=True))
        # A transformed interval is not symmetric, and a profile takes a search.
        self._estimates("lab.parameters", pairs, fit.estimator == "exact" and not fit.curve.logarithmic)
        page.note(interval_note(fit))
        if fit.chi_square is not None and fit.chi_square_p is not None:
            page.formula("χ²", sums.sse if sums else "", fit.chi_square)
            page.formula("χ²/df", f"{sums.sse}/{sums.df}" if sums else "", fit.chi_square / fit.df)
            page.formula("p", f"CHIDIST({sums.sse},{sums.df})" if sums else "", fit.chi_square_p)

    def _estimates(self, title: str, estimates: Sequence[tuple[Estimate, Node]], symmetric: bool) -> None:
        page, live, confidence = self.page, self.live, self.results.analysis.confidence
        bounds = (Message(key, percent=100 * confidence) for key in ("toolpak.lower", "toolpak.upper"))
        page.section(Message(title), Message("lab.value"), Message("lab.error"), *bounds)
        for estimate, tree in estimates:
            value, error = (Area(page.next_row, column) for column in (1, 2))
            formulas: list[str | None] = [None] * 4
            if live:
                formulas[:2] = self._propagated(live, tree, estimate)
            if live and symmetric and formulas[1]:
                formulas[2:] = (f"{value}{sign}{live.quantile(confidence)}*{error}" for sign in "-+")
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

    def _validation(self, validation: Validation, standards: Page | None) -> None:
        page, live, limits, problem = self.page, self.live, validation.limits, self.fit.problem
        page.section(Message("lab.limits"), "")
        sigmas = {"residual_sd": live.sums.sigma if live else None, "blanks": "STDEV(IF(data_x=0,data_y))"}
        sigma = self._figure(
            Message("lab.sigma", source=Message(f"lab.sigma_{limits.source}")),
            limits.sigma,
            sigmas.get(limits.source),
        )
        slope = live and problem.is_line and f"ABS({live.coefficients[-1]})"
        self._figure(Message("lab.lod"), limits.lod, f"{DETECTION}*{sigma}/{slope}" if slope else None)
        self.loq = self._figure(
            Message("lab.loq"), limits.loq, f"{QUANTITATION}*{sigma}/{slope}" if slope else None
        )
        how, lack_of_fit = (part for part in limits_parts(self.fit, validation) if isinstance(part, Message))
        page.note(how)
        page.note(Message("lab.as_exported", text=lack_of_fit))
        if not validation.levels:
            return
        self._level_titles("lab.levels")
        whole = live and standards and self.fit.n <= MOST_LIVE
        columns = (
            [standards.far(Area(0, at, standards.next_row)) for at in (1, 3)] if whole and standards else []
        )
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

    def _figure(self, label: Message, value: float, formula: str | None) -> str:
        return self.page.far(self.page.line(label, Cell(value, formula), *([] if formula else [_EXPORTED])))

    def _controls(self, levels: Sequence[Level]) -> None:
        """Each reading calculated back, and then the levels from those."""
        page, live, data = self.page, self.live, self.fit.problem.data
        indices = [index for level in levels for index in level.indices][:MOST_LIVE]
        x, y = data.x[0].values[indices], data.y.values[indices]
        page.section(Message("lab.controls"), data.x[0].name, data.y.name, Message("tables.back_calculated"))
        top, path = page.next_row, newton.step_values(live, x, y) if live else []
        if live:
            live.working.section(Message("lab.controls"), *newton.step_titles(live))
        back = (found for level in levels for found in level.found)
        for place, (index, found) in enumerate(zip(indices, back, strict=False)):
            formula = None
            if live:
                known, reading = (page.far(Area(page.next_row, column)) for column in (1, 2))
                steps = newton.step_formulas(live, known, reading)
                *_, before, last = working_line(
                    live.working, f"ISNUMBER({reading})", steps, [s[place] for s in path]
                )
                formula = f"IF({newton.settled_formula(before, last)},{last},{DASH})"
            row = Message("workbook.from_row", row=int(data.rows[index]))
            page.line(
                row, typed(data.x[0], x[place]), typed(data.y, y[place]), result(data.x[0], found, formula)
            )
        self._level_titles("lab.controls")
        columns = [page.far(Area(top, at, len(indices))) for at in (1, 3)]
        for level in levels[:_MOST_LEVELS]:
            self._level(level, columns if live and len(indices) < MOST_LIVE else [])

    def _level_titles(self, title: str) -> None:
        keys = ("tables.readings", "lab.mean_found", "lab.rsd", "tables.recovery", "lab.tolerance")
        self.page.section(Message(title), self.fit.problem.x[0].name, *map(Message, keys))

    def _level(self, level: Level, columns: Sequence[str]) -> None:
        """`columns` are the ranges of the readings' known and back-calculated x, where those are live."""
        x, count, mean, rsd, recovery = (Area(self.page.next_row, column) for column in range(1, 6))
        formulas: list[str | None] = [None] * 5
        words: dict[bool | None, Value] = {
            True: Message("lab.within"),
            False: Message("lab.beyond"),
            None: "",
        }
        if columns:
            known, back = columns
            here, limit = f"ISNUMBER({known})*({known}={x})", self.tolerance.absolute
            inside = f"IFERROR(AND(ABS({recovery}-100)<={limit},N({rsd})<={limit}),FALSE)"
            yes, no = (text_literal(self.t(key)) for key in ("lab.within", "lab.beyond"))
            formulas = [
                f"SUM({here})",
                f"IF(SUM({here}*ISNUMBER({back}))={count},AVERAGE(IF({here},{back})),NA())",
                f"IF({x}=0,NA(),100*STDEV(IF({here},{back}))/ABS({mean}))",
                f"100*{mean}/{x}",
                f'IF({x}=0,"",IF({inside},{yes},{no}))',
            ]
        verdict = words[level.within(self.results.analysis.tolerance)]
        self.page.line(
            None,
            Cell(level.x),
            Cell(float(len(level.indices)), formulas[0]),
            result(self.fit.problem.x[0], level.mean, formulas[1]),
            Cell(level.rsd, formulas[2], decimals=1),
            Cell(level.recovery, formulas[3], decimals=1),
            Cell(verdict, formulas[4]),
        )
