"""Everything that the user chose, as one value. The page, the command and Python only build one of these."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self, cast

from ..answers.ahead import checked_ahead
from ..answers.inversion import checked_readings
from ..answers.validation import DEFAULT_TOLERANCE
from ..base.display import address_of, place_of
from ..base.distributions import checked_level
from ..base.errors import InputError
from ..base.notices import Cure
from ..formula.of_rows import columns_named, with_columns_renamed
from ..problem.categories import column_names
from ..problem.data import Data, typed_bounds, typed_number
from ..problem.model import MODELS, WEIGHT_RULES, Model
from ..reading import ReadOptions

Named = tuple[tuple[str, str], ...]  # names with what was typed for each

# These name rows of one table, and would hit other observations in another.
OF_THE_DATA = ("exclude", "include", "edits")
OF_THE_FORMULA = ("start", "bounds", "fixed")


@dataclass(frozen=True)
class Analysis(ReadOptions):
    """What the user typed stays text, since only the table can say what `1,125` or `01/06` means."""

    edits: Named = ()  # by the cell's address
    exclude: frozenset[int] = frozenset()
    calculated: Named = ()  # each column's name and formula
    where: tuple[str, ...] = ()  # conditions, which must all hold

    x: tuple[str, ...] = ()  # guessed if there are none, as is y
    category: tuple[str, ...] = ()  # x columns whose numbers are codes
    against_order: bool = False
    y: tuple[str, ...] = ()
    replicates: bool = False
    by: str | None = None

    model: str = "linear"
    intercept: bool = True
    intercept_at: str | None = None
    weights: str | None = None  # a rule, else a column
    sigma: str | None = None  # a column
    fit_controls: bool = False
    start: Named = ()
    bounds: Named = ()  # each as low:high
    fixed: Named = ()
    solver_defaults: bool = False
    subtract: Named = ()  # an amount, by x column
    season: str | None = None
    share: tuple[str, ...] = ()

    series: str | None = None  # the one that is open
    ahead: int = 0
    predict: tuple[str, ...] = ()
    inverse: tuple[str, ...] = ()
    locale: str | None = None  # of whoever typed those two
    readings: int = 1
    confidence: float = 0.95
    new_weight: str | None = None
    lead_time: float | None = None
    service_level: float = 0.95
    explain: str | None = None
    statistics: bool = False
    diagnose: bool = False
    recovery: bool = False
    types: bool = False
    derive: Named = ()
    sample: str | None = None  # the column that names unknowns: guessed if None, and none if empty
    dilution: str | None = None
    controls: tuple[str, ...] = ()  # QC samples, each as its known x and its reading
    validate: bool = False
    tolerance: float = DEFAULT_TOLERANCE

    log_x: bool = False
    log_y: bool = False
    error_bars: bool = False
    residual_strip: bool = False
    title: str | None = None
    x_title: str | None = None
    y_title: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(cast(object, self.y), str):  # or its letters would pass for columns
            object.__setattr__(self, "y", (self.y,))
        checked_level(self.confidence)
        checked_level(self.service_level)
        checked_readings(self.readings)
        checked_ahead(self.ahead)
        if not 0 < self.tolerance < 1e6:
            raise InputError("lab.bad_tolerance")
        if self.sigma is not None and self.weights is not None:
            raise InputError("lab.sigma_and_weights")
        if self.x and self.against_order:
            raise InputError("analysis.x_twice")

    @property
    def reading(self) -> ReadOptions:
        return ReadOptions(**{field.name: getattr(self, field.name) for field in fields(ReadOptions)})

    @property
    def weight_rule(self) -> str | None:
        rule = (self.weights or "").replace(" ", "").replace("²", "^2").lower()
        return rule if rule in WEIGHT_RULES else None

    @property
    def weight_column(self) -> str | None:
        """The column that weights come from, as they stand or as σ."""
        return None if self.weight_rule else self.weights or self.sigma

    @property
    def named_columns(self) -> list[str]:
        """Those of the file's own that have a role, then those that a calculated column needs."""
        names = [name for name in (*self.x, *self.y, self.weight_column, self.by) if name is not None]
        needed = [name for _, formula in self.calculated for name in columns_named(formula)]
        return [name for name in dict.fromkeys([*names, *needed]) if name not in dict(self.calculated)]

    @property
    def edited_rows(self) -> set[int]:
        return {place_of(address)[0] for address, _ in self.edits}

    def checked_model(self) -> Model:
        return Model(
            self.model,
            self.intercept,
            None if self.intercept_at is None else typed_number(self.intercept_at),
            self.weight_rule,
            {name: typed_number(text) for name, text in self.start},
            {name: _bounds(text) for name, text in self.bounds},
            {name: typed_number(text) for name, text in self.fixed},
            self.solver_defaults,
            {name: typed_number(text) for name, text in self.subtract},
            self.season,
            self.sigma is not None,
        )

    def chosen(self) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        return {f.name: value for f in fields(self) if (value := getattr(self, f.name)) != f.default}

    def changed(self, **changes: Any) -> Self:
        """With these fields set and the rest kept, but for any that a change leaves without meaning."""
        lapsed: list[str] = []
        if changes.get("model", self.model) != self.model:
            lapsed += [*OF_THE_FORMULA, "share"]
            if changes["model"] not in MODELS:
                lapsed += ["intercept", "intercept_at"]
        after = {name: changes.get(name, getattr(self, name)) for name in ("x", "y", "by", "replicates")}
        if any(after[name] != getattr(self, name) for name in ("y", "by", "replicates")):
            several = after["by"] is not None or (len(after["y"]) > 1 and not after["replicates"])
            lapsed += ["series"] if several else ["series", "share"]
        if "x" in changes and "category" not in changes:
            changes["category"] = tuple(name for name in self.category if name in after["x"])
        for rivals in (("x", "against_order"), ("intercept", "intercept_at"), ("weights", "sigma")):
            if changes.keys() & rivals:
                lapsed += rivals
        for name, other in (("exclude", "include"), ("include", "exclude")):
            if name in changes and other not in changes:  # a row is left out or kept, never both
                changes[other] = getattr(self, other) - changes[name]
                break
        return replace(self.without(*lapsed), **changes)

    def without(self, *names: str) -> Self:
        """With these fields at their defaults."""
        defaults: dict[str, Any] = {f.name: f.default for f in fields(self) if f.name in names}
        return replace(self, **defaults) if names else self

    def cured(self, cure: Cure) -> Self:
        """A cure's rows join those chosen already, as repeating the option would do. No rows clear them."""
        changes: dict[str, Any] = dict(cure.changes)
        for name, rows in changes.items():
            if isinstance(chosen := getattr(self, name), frozenset):
                changes[name] = chosen | frozenset(rows) if rows else frozenset()
        return self.changed(**changes)

    def naming(self, data: Data) -> Self:
        """With x and y named as they were chosen or guessed."""
        ordered = data.x[0].column is None
        x, y = () if ordered else tuple(column_names(data.x)), self.y if self.y[1:] else (data.y.name,)
        return replace(self, x=x, against_order=ordered, y=y)

    def with_columns_renamed(self, names: Mapping[str, str | None]) -> Self:
        """A column whose new name is None is no longer chosen."""

        def renamed(name: str | None) -> str | None:
            return name and names.get(name, name)

        x, y, category = (tuple(filter(None, map(renamed, each))) for each in (self.x, self.y, self.category))
        subtract = tuple((new, amount) for name, amount in self.subtract if (new := renamed(name)))
        weights = self.weight_rule or renamed(self.weights)
        single: dict[str, Any] = {n: renamed(getattr(self, n)) for n in ("by", "sigma", "sample", "dilution")}
        return replace(self, x=x, y=y, category=category, weights=weights, subtract=subtract, **single)

    def with_formulas_renamed(self, names: Mapping[str, str | None]) -> Self:
        """A formula whose column is gone stays as typed, for its refusal to name."""
        return replace(
            self,
            where=tuple(with_columns_renamed(text, names) for text in self.where),
            calculated=tuple((name, with_columns_renamed(text, names)) for name, text in self.calculated),
        )

    def with_rows_renumbered(self, numbers: Mapping[int, int]) -> Self:
        """For a table that has gained or lost rows. What belongs to a row without a new number lapses."""
        places = ((place_of(address), text) for address, text in self.edits)
        return replace(
            self,
            edits=tuple(
                (address_of(numbers[row], column), text) for (row, column), text in places if row in numbers
            ),
            exclude=frozenset(numbers[row] for row in self.exclude if row in numbers),
            include=frozenset(numbers[row] for row in self.include if row in numbers),
            header_row=self.header_row and numbers.get(self.header_row),
        )


def _bounds(text: str) -> tuple[float, float]:
    low, colon, high = text.partition(":")
    if not colon:
        raise InputError("input.bad_setting", text=text, example="b=0:10")
    return typed_bounds(low, high)
