"""The whole `sixfit fit` process beside a pandas and statsmodels script, and DuckDB if it is installed."""

import subprocess
import sys
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd

from ..driver import SIXFIT
from .timing import MILLION, frame, race

PEER = """
import sys, pandas as pd, statsmodels.api as sm
table = (pd.read_excel if sys.argv[1].endswith("xlsx") else pd.read_csv)(sys.argv[1])
fit = sm.OLS(table.y, sm.add_constant(table.x)).fit()
print(fit.params, fit.bse, fit.pvalues, fit.rsquared)
"""
DUCKDB = """
import sys, duckdb
query = "select regr_intercept(y, x), regr_slope(y, x) from read_csv(?)"
print(duckdb.execute(query, [sys.argv[1]]).fetchone())
"""
LIBRARIES = (
    "import gc; gc.disable(); import numpy, pyarrow.compute, scipy.special, chardet; chardet.detect(b'1')"
)


def command(*words):
    return partial(subprocess.run, words, capture_output=True, check=True)


def fit(file, *options):
    return command(SIXFIT, "fit", file, "--x", "x", "--y", "y", *options)


def run(folder):
    for rows, suffix, places in [
        (30, "csv", 3),
        (MILLION, "csv", 3),
        (MILLION, "csv", None),
        (200_000, "xlsx", 3),
    ]:
        file, table = folder / f"{rows}-{places}.{suffix}", frame(rows, places)
        (table.to_excel if suffix == "xlsx" else table.to_csv)(file, index=False)
        title = f"{suffix}, {rows:,} rows{'' if places else ', 17-digit floats'}"
        race(title, fit(file, "--json"), command(sys.executable, "-c", PEER, file), 3)
    if find_spec("duckdb"):
        file = folder / f"{MILLION}-3.csv"
        peer = command(sys.executable, "-c", DUCKDB, file)
        race("csv, 1,000,000 rows / DuckDB", fit(file, "--json"), peer, 5)
        race("loading our libraries alone / DuckDB", command(sys.executable, "-c", LIBRARIES), peer, 5)
    _many(folder)
    for rows in (30, MILLION):
        file = folder / f"{rows}-3.csv"
        race(f"{rows:,} rows, readable, with findings", fit(file), rounds=2)
        for model in ("poly6", "exp", "a*x/(b+x)"):
            race(f"{rows:,} rows, --model {model}", fit(file, "--json", "--model", model), rounds=2)
        for option in ("--html", "--xlsx"):
            race(f"{rows:,} rows, {option}", fit(file, option, folder / f"out.{option[2:]}"), rounds=1)


def _many(folder):
    random, file = np.random.default_rng(), folder / "many.csv"
    sales = pd.DataFrame({"name": np.arange(48_000) // 48, "x": np.arange(48_000) % 48})
    sales["y"] = (200 + sales.x + 30 * np.sin(sales.x * np.pi / 6) + random.normal(0, 9, 48_000)).round()
    sales.assign(x=(np.datetime64("2021-01") + sales.x.to_numpy()).astype(str)).to_csv(file, index=False)
    for options in ([], ["--ahead", "3"], ["--ahead", "3", "--season", "month"]):
        race(f"1,000 series of 48 months {' '.join(options)}", fit(file, "--by", "name", *options), rounds=1)
    plate = pd.DataFrame({"name": np.arange(1536) // 16, "x": 1000 / 3.0 ** (np.arange(1536) % 8)})
    curves = 2.5 - 2.4 / (1 + (plate.x / random.uniform(10, 60, 96).repeat(16)) ** 1.2)
    plate.assign(y=curves + random.normal(0, 0.03, 1536)).round(4).to_csv(file, index=False)
    logistic = fit(file, "--by", "name", "--model", "d+(a-d)/(1+(x/c)^b)")
    race("96 curves with profile intervals", logistic, rounds=2)
