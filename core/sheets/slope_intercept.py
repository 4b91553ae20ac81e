"""SLOPE and INTERCEPT, and the centred sums that they work out inside."""

from ..base.messages import Message
from ..excel.kernels import centred_sums
from ..methods.referee import MethodResult
from .sheet import Sheet


def lay_out(sheet: Sheet, result: MethodResult) -> None:
    columns = sheet.line_columns()
    x, y = map(sheet.range_of, columns)
    x_letter, y_letter = map(sheet.letter, columns)
    sums = centred_sums(sheet.problem.columns[0], sheet.problem.response)
    intercept, slope = sheet.reserve_answer()
    sheet.enter_answer(slope, f"SLOPE({y},{x})", sums.slope)
    sheet.enter_answer(intercept, f"INTERCEPT({y},{x})", sums.intercept)

    sheet.section(Message("sheets.inside"), "")
    mean_x = sheet.line(Message("sheets.mean", of=x_letter), sheet.cell(f"AVERAGE({x})", sums.mean_x))
    mean_y = sheet.line(Message("sheets.mean", of=y_letter), sheet.cell(f"AVERAGE({y})", sums.mean_y))
    products = f"SUMPRODUCT({x}-{mean_x},{y}-{mean_y})"
    above = sheet.line(Message("sheets.centred_products"), sheet.cell(products, sums.xy))
    below = sheet.line(Message("sheets.centred_squares"), sheet.cell(f"DEVSQ({x})", sums.xx))
    sheet.line(Message("sheets.their_ratio"), sheet.cell(f"{above}/{below}", sums.slope))
    sheet.remarks.append(Message("sheets.y_first"))
