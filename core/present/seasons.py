"""The tables that go with categories and seasons: the test of each, and the error on held-out periods."""

from collections.abc import Sequence

from ..answers.held_out import HeldOut
from ..base.messages import Message
from ..base.tabular import Cell, Tabular, Value
from ..fitting.difference import FTest
from ..fitting.fit import Fit


def categories_table(fit: Fit, tests: Sequence[FTest]) -> Tabular:
    def name(test: FTest) -> Cell:
        return Message(f"seasons.{test.name}") if fit.problem.seasons else test.name

    def verdict(test: FTest) -> Message:
        return Message("many.matters" if test.significant else "many.may_be_chance")

    rows = [(name(t), Value(t.f, digits=4), *t.df, Value(t.p, digits=2), verdict(t)) for t in tests]
    df = map(Message, ("many.df_extra", "many.df_left"))
    header: list[Cell] = [Message("many.category"), "F", *df, "p", ""]
    return Tabular(header, rows, Message("many.categories"))


def held_out_parts(found: HeldOut | None) -> list[Tabular | Message]:
    if found is None:
        return [Message("seasons.too_short_to_hold_out")]
    header: list[Cell] = [Message("seasons.periods")]
    row: list[Cell] = [found.periods]
    for key, miss in (("seasons.this_model", found.model), ("seasons.plain_line", found.line)):
        if miss:
            header += [
                Message("seasons.mean_error", of=Message(key)),
                Message("seasons.share", of=Message(key)),
            ]
            row += [Value(miss.mean_error, digits=4), Value(100 * miss.share, digits=3)]
    return [Tabular(header, [row], Message("seasons.held_out")), Message("seasons.held_out_about")]
