"""The tables of an explanation."""

from collections.abc import Sequence

from ..base.display import rounded
from ..base.messages import Message
from ..base.tabular import Cell, Tabular
from .matching import Match
from .readings import terms_of
from .search import Search

_MOST_COLUMNS = 3


def numbers_table(search: Search, matches: Sequence[Match]) -> Tabular:
    """The typed numbers beside the reproduced ones and the right ones."""
    match = matches[0] if matches else search.unmistaken or search.tried[0]
    right, places = search.right_for(match), list(match.reading.places)
    digits = min(max(7, *(number.digits + 1 for number in match.claim.numbers)), 15)
    computed = [(_name(m), m.values) for m in matches[:_MOST_COLUMNS] if m is not search.unmistaken]
    if right is not None:
        computed.append((Message("mistakes.right_values"), right[places]))
    rows: list[tuple[Cell, ...]] = [
        (
            _term(match, places[i]),
            match.claim.numbers[i].text,
            *(rounded(float(values[i]), digits) for _, values in computed),
        )
        for i in _as_typed(match)
    ]
    return Tabular(["", Message("mistakes.yours"), *(name for name, _ in computed)], rows)


def tried_table(search: Search, matches: Sequence[Match]) -> Tabular:
    """What each mistake gives, in the order of the typed numbers."""

    def line(match: Match) -> tuple[Cell, Cell, Cell]:
        values = [rounded(float(match.values[i]), 6) for i in _as_typed(match)]
        shown = ", ".join([*values[:_MOST_COLUMNS], "…"] if len(values) > _MOST_COLUMNS else values)
        outcome = Message("mistakes.same" if match.holds else "mistakes.differs")
        return _name(match, len(search.base.causes)), shown, outcome

    rows = [line(m) for m in dict.fromkeys([*matches, *search.tried]) if m is not search.unmistaken]
    if search.ranges_searched:
        rows.append((Message("mistakes.every_range"), None, None))
    if search.pairs:
        rows.append((Message("mistakes.every_pair", count=search.pairs), None, None))
    return Tabular([Message("mistakes.mistake"), Message("mistakes.gives"), ""], rows)


def _as_typed(match: Match) -> range:
    """A label that is a sum ends with its constant, which a claim holds first."""
    order = range(len(match.claim.numbers))
    return order if match.claim.model in (None, "exp", "power") else order[::-1]


def _name(match: Match, shared_causes: int = 0) -> Message:
    names = [Message(f"{cause.key}_name", **cause.values) for cause in match.trial.causes[shared_causes:]]
    return Message("mistakes.names", names=names)


def _term(match: Match, place: int) -> Cell:
    sheet = match.trial.sheet
    terms = terms_of(sheet.model, sheet.x_names)
    if sheet.model.constant_name != "intercept" or (place and len(terms) > 2):
        return terms[place]
    return Message("tables.slope" if place else "tables.intercept")
