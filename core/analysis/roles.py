"""What a column can be to a fit. The Data view outlines these and offers them in a column's menu."""

from dataclasses import dataclass

from .choices import Analysis


@dataclass(frozen=True)
class Role:
    field: str  # of `Analysis`. Its words are the messages `data.role_<field>` and `data.mark_<field>`
    colour: str
    numeric: bool = True  # whether it needs a column of numbers
    of_unknowns: bool = False  # whether it has a use only where rows have a y and a blank x


ROLES = (
    Role("x", "#9459d1", numeric=False),
    Role("y", "#2f7ed8"),
    Role("weights", "#d98e04"),
    Role("sigma", "#c2571a"),
    Role("by", "#0f8b8d", numeric=False),
    Role("sample", "#b0457b", numeric=False, of_unknowns=True),
    Role("dilution", "#6b7a1f", of_unknowns=True),
)


def holders(analysis: Analysis, role: Role) -> tuple[str, ...]:
    if role.field == "weights" and analysis.weight_rule:
        return ()
    value = getattr(analysis, role.field)
    return value if isinstance(value, tuple) else tuple(filter(None, [value]))


def takes_several(role: Role) -> bool:
    return isinstance(getattr(Analysis(), role.field), tuple)


def with_role(analysis: Analysis, column: str, field: str | None, joining: bool = False) -> Analysis:
    """A column has one role at most. One that goes from x to y, or back, swaps with the other."""
    before = {role.field: holders(analysis, role) for role in ROLES}
    after = {each: tuple(name for name in names if name != column) for each, names in before.items()}
    if field is not None:
        after[field] = (*after[field], column) if joining else (column,)
        other = {"x": "y", "y": "x"}.get(field)
        if other and before[other] == (column,) and not joining:
            after[other] = before[field][:1]
    changes: dict[str, object] = {
        role.field: after[role.field] if takes_several(role) else next(iter(after[role.field]), None)
        for role in ROLES
        if after[role.field] != before[role.field]
    }
    if changes.get("x") == ():
        changes["against_order"] = True
    return analysis.changed(**changes)
