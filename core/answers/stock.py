"""Safety stock: z × σ × √(lead time), from the forecast's errors and from the plain spread of y."""

import math
from dataclasses import dataclass
from decimal import localcontext
from statistics import NormalDist

from ..base.distributions import checked_level
from ..base.errors import InputError
from ..fitting.fit import Fit
from ..fitting.wide import WIDE, sum_of_squares, variation_of


@dataclass(frozen=True)
class SafetyStock:
    z: float
    forecast_sd: float
    plain_sd: float
    with_forecast: float
    without_forecast: float

    @property
    def saved(self) -> float:
        return self.without_forecast - self.with_forecast


def safety_stock(fit: Fit, lead_time: float = 1.0, service_level: float = 0.95) -> SafetyStock:
    """`lead_time` counts in rows' periods: weeks, if each row is a week. Spreads are in y's own units."""
    if not 0 < lead_time < math.inf:
        raise InputError("use.bad_lead_time")
    if (df := fit.n - fit.regression.rank) <= 0:  # the series' own, even in a joint fit
        raise InputError("fit.no_degrees_of_freedom", count=fit.n)
    z, y = NormalDist().inv_cdf(checked_level(service_level)), fit.problem.y.values
    with localcontext(WIDE):
        misses = sum_of_squares(y - fit.curve.at(fit.problem.x_values))
        forecast_sd = 0.0 if fit.perfect else float((misses / df).sqrt())
        plain_sd = float((variation_of(y) / (fit.n - 1)).sqrt())
    factor = z * math.sqrt(lead_time)
    return SafetyStock(z, forecast_sd, plain_sd, factor * forecast_sd, factor * plain_sd)
