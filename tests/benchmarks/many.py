"""`fit_each` beside its fastest peers, which must be installed: polars, polars-ds and lmfit.

Processor time on one thread, so that the ratios do not depend on the cores or on what else is running.
"""

import os
import time
import timeit

os.environ.update(POLARS_MAX_THREADS="1", OPENBLAS_NUM_THREADS="1")

import lmfit
import numpy as np
import polars
import polars_ds

import sixfit

RANDOM = np.random.default_rng()


def race(title, ours, peer):
    own, other = (
        min(timeit.repeat(work, timer=time.process_time, repeat=5, number=1)) for work in (ours, peer)
    )
    print(f"{title}: {1e3 * own:.3g} ms, {other / own:.1f} times as fast as the peer")


def lines(count, rows):
    x, by = RANDOM.normal(50, 10, count * rows).round(3), np.tile(np.arange(count), rows)
    y = (7 + 2 * x + RANDOM.normal(size=len(x))).round(3)
    frame = polars.DataFrame({"by": by, "x": x, "y": y})
    report = polars_ds.lin_reg_report("x", target="y", add_bias=True)
    race(
        f"{count} lines of {rows}",
        lambda: sixfit.fit_each(x, y, by),
        lambda: frame.group_by("by").agg(report),
    )


def plate():
    def curve(x, low, high, ec50, hill):
        return high + (low - high) / (1 + (x / abs(ec50)) ** hill)

    dose, peer = np.repeat(1000 / 3.0 ** np.arange(8), 2), lmfit.Model(curve)
    wells = curve(dose, 0.05, 2.5, RANDOM.uniform(10, 60, (96, 1)), 1.2) + RANDOM.normal(0, 0.03, (96, 16))
    race(
        "96 curves",
        lambda: sixfit.fit_each(
            np.tile(dose, 96), wells.ravel(), np.arange(1536) // 16, "d+(a-d)/(1+(x/c)^b)"
        ),
        lambda: [peer.fit(y, x=dose, low=y.min(), high=y.max(), ec50=20, hill=1) for y in wells],
    )


if __name__ == "__main__":
    lines(10_000, 100)
    lines(1000, 36)
    plate()
