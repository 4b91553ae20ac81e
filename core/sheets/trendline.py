"""The chart's trendline: its coefficients in full, its rounded label, and how far the label misses."""

import math

import numpy as np

from ..base.display import in_full
from ..base.messages import Message
from ..excel.labels import Label
from ..fitting.equation import plain
from ..formula import Call, Name, Node, Number, add, multiply, subtract, to_excel
from ..methods.referee import MethodResult
from .cells import Cell
from .formulas import combination, counting, side_by_side, unknown
from .linest import arguments_of
from .sheet import Sheet

_MOST_OFFSET = 1e4  # in half-ranges of x, to the power of the order
_TYPES = {
    "linear": "sheets.type_linear",
    "polynomial": "sheets.type_polynomial",
    "exp": "sheets.type_exp",
    "log": "sheets.type_log",
    "power": "sheets.type_power",
}


def lay_out(sheet: Sheet, result: MethodResult) -> None:
    problem, label = sheet.problem, result.label
    x = sheet.moved_x()
    formulas, count = _unrounded(sheet), len(problem.unknowns)
    printed = [] if label is None else _printed(sheet, label)
    typed = [Name(f"#printed{index}") for index in range(len(printed))]
    if typed:
        retyped = sheet.illustration(_from_label(sheet, typed), Message("sheets.from_label"))
        miss = sheet.illustration(subtract(retyped, _in_full(sheet)), Message("sheets.miss"))
    answers = sheet.reserve_answer(*([Message("sheets.on_label")] if typed else []))
    _chart_steps(sheet, x)

    values = result.estimate.values if result.estimate else [math.nan] * count
    for index, (area, value) in enumerate(zip(answers, values, strict=True)):
        sheet.inputs[unknown(index).name] = area, value
        sheet.answer(area, formulas[index], value, array=True)
    sheet.step(Message("sheets.label_digits"))
    for area, name in sorted(zip(answers, sheet.labels, strict=True), key=lambda pair: pair[0].row):
        sheet.step_for(area, Message("sheets.unrounded", what=name))
    sheet.remarks.append(Message("sheets.chart_has_no_cells"))
    if label is None:
        return
    sheet.section(Message("sheets.label"), "", "")
    sheet.line(Cell(plain(label.runs), style="wide"))
    if not typed:
        return
    places = [sheet.answers[name].at(0, 1) for name in problem.unknowns]
    for number, area, value in zip(typed, places, printed, strict=True):
        sheet.inputs[number.name] = sheet.put(area, Cell(value, style="input")), value
    formula = f"MAX({sheet.over_ranges(Call('ABS', (miss,)))})"
    worst = float(np.abs(sheet.values(miss)).max())
    sheet.line(Message("sheets.largest_miss"), sheet.cell(formula, worst))


def _unrounded(sheet: Sheet) -> list[str]:
    """Each coefficient by LINEST, which far from 0 keeps up with the chart only if x is centred."""
    problem, count = sheet.problem, len(sheet.problem.unknowns)
    low, high = problem.x[0].extent
    middle, half, order = low / 2 + high / 2, high / 2 - low / 2, problem.model.order
    if order == 1 or problem.subtracted or not abs(middle) > half * _MOST_OFFSET ** (1 / order):
        arguments = arguments_of(sheet)
        return [f"INDEX(LINEST({arguments}),1,{count - index})" for index in range(count)]
    shift, ranges = -round(middle, 1 - math.floor(math.log10(half or 1))), sheet.source.ranges
    centred = f"({to_excel(add(Name('x'), Number(shift)), ranges)})"
    if problem.has_constant:
        columns = f"{centred}^{counting(order)},TRUE"
    else:  # x times a polynomial of one order less; Excel has no 0^0
        products = (f"{ranges['x']}*{centred}^{power}" for power in range(1, order))
        columns = f"{side_by_side([ranges['x'], *products])},FALSE"
    fitted = f"LINEST({to_excel(sheet.design.response, ranges)},{columns})"
    powers = list(range(count - 1, -1, -1))
    if not problem.has_constant:
        powers.append(0)  # LINEST ends with a 0 then
    formulas = []
    for index in range(count):  # the binomial theorem takes them back to plain powers of x
        ways = ",".join(str(math.comb(power, index)) for power in powers)
        exponents = ",".join(str(max(power - index, 0)) for power in powers)
        formulas.append(f"SUM({fitted}*{{{ways}}}*({in_full(shift)})^{{{exponents}}})")
    return formulas


def _printed(sheet: Sheet, label: Label) -> list[float]:
    """The label's numbers; none if a cell cannot hold one of them."""
    numbers = [label.constant, *label.slopes] if sheet.problem.has_constant else list(label.slopes)
    fits = all(not number or abs(number.adjusted()) < 308 for number in numbers)
    return [float(number) for number in numbers] if fits else []


def _in_full(sheet: Sheet) -> Node:
    design = sheet.design
    mean = combination([unknown(j) for j in range(len(design.basis))], design.basis, design.offset)
    return Call("EXP", (mean,)) if sheet.problem.model.logarithmic else mean


def _from_label(sheet: Sheet, typed: list[Name]) -> Node:
    design, model = sheet.design, sheet.problem.model
    if not model.logarithmic:
        return combination(typed, design.basis, design.offset)
    multiplier = typed[0] if sheet.problem.has_constant else Number(model.intercept_at or 1.0)
    return multiply(multiplier, Call("EXP", (multiply(typed[-1], design.terms[0].tree),)))


def set_intercept(sheet: Sheet) -> float | None:
    """What goes into the chart's Set Intercept box."""
    model = sheet.problem.model
    if sheet.problem.has_constant:
        return None
    return float(model.logarithmic) if model.intercept_at is None else model.intercept_at


def _chart_steps(sheet: Sheet, x: Name) -> None:
    model, ranges, areas = sheet.problem.model, sheet.source.ranges, sheet.source.areas
    if areas:
        x_area = sheet.helper_area(x.name) if x.name in sheet.helpers else areas["x"]
        # Excel takes the left-hand column for x.
        key = "sheets.scatter_swapped" if x_area.column > areas["y"].column else "sheets.scatter"
        sheet.step(Message(key, x=str(x_area), y=ranges["y"]))
    else:
        sheet.step(Message("sheets.scatter", x=ranges["x"], y=ranges["y"]))
        if sheet.problem.subtracted:
            sheet.remarks.append(Message("sheets.chart_on_plain_x"))
    sheet.step(Message("sheets.add_trendline", type=Message(_TYPES[model.family], order=model.order)))
    if (intercept := set_intercept(sheet)) is not None:
        sheet.step_to_type(Message("sheets.set_intercept"), intercept)
    sheet.step(Message("sheets.display_equation"))
