"""The whole `sixfit fit` process beside a pandas and statsmodels script."""

import subprocess
import sys
from functools import partial

from ..driver import SIXFIT
from .timing import MILLION, frame, race

PEER = """
import sys, pandas as pd, statsmodels.api as sm
table = (pd.read_excel if sys.argv[1].endswith("xlsx") else pd.read_csv)(sys.argv[1])
fit = sm.OLS(table.y, sm.add_constant(table.x)).fit()
print(fit.params, fit.bse, fit.pvalues, fit.rsquared)
"""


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
    for rows in (30, MILLION):
        file = folder / f"{rows}-3.csv"
        race(f"{rows:,} rows, readable, with findings", fit(file), rounds=2)
        for model in ("poly6", "exp", "a*x/(b+x)"):
            race(f"{rows:,} rows, --model {model}", fit(file, "--json", "--model", model), rounds=2)
        for option in ("--html", "--xlsx"):
            race(f"{rows:,} rows, {option}", fit(file, option, folder / f"out.{option[2:]}"), rounds=1)
