"""Safety stock, with the lead time and the service level in yellow cells."""

from ...analysis.results import Results
from ...analysis.typed_in import STOCK
from ...base.messages import Message
from ...sheets.cells import Area, Cell
from .book import Page
from .live_fit import LiveFit


def lay_out_stock(page: Page, results: Results, live: LiveFit | None) -> None:
    analysis, stock = results.analysis, results.stock
    if stock is None or analysis.lead_time is None:
        return
    page.section(Message("tables.stock"), style="heading")
    lead = page.line(Message("workbook.lead_time"), Cell(float(analysis.lead_time), style="input"))
    level = page.line(Message("workbook.service_level"), Cell(analysis.service_level, style="input"))
    page.names[STOCK] = Area(lead.row, lead.column, 2)
    z = page.line("z", Cell(stock.z, f"NORMSINV({level})"))
    page.line("", "σ", Message("tables.stock"), style="header")

    def line(key: str, sigma: Cell, amount: float) -> Area:
        formula = f"{z}*{Area(page.next_row, 1)}*SQRT({lead})"
        return page.line(Message(key), sigma, Cell(amount, formula)).at(0, 1)

    forecast_sd = None
    if live:
        fitted = live.on_y_scale(live.at(live.mean, live.ranges))
        forecast_sd = f"SQRT(SUM((data_y-({fitted}))^2)/{live.sums.df})"
    less = line("tables.with_forecast", Cell(stock.forecast_sd, forecast_sd), stock.with_forecast)
    more = line("tables.without_forecast", Cell(stock.plain_sd, "STDEV(data_y)"), stock.without_forecast)
    page.line(Message("tables.saved"), None, Cell(stock.saved, f"{more}-{less}"))
    page.note(Message("workbook.stock"))
