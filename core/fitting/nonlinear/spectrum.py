"""The strongest waves in y, as guesses for a frequency. Frequencies are in cycles over the range of x."""

from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats

_PEAKS = 12
_MOST_CYCLES = 2.0**17
_CYCLES_A_ROW = 10.0  # more can show only where x is clustered


class Spectrum(NamedTuple):
    peaks: Floats
    chances: Floats
    most: float  # worth a blind guess
    clustered: bool


def spectrum(x: Floats, y: Floats) -> Spectrum:
    distinct = np.unique(x)
    if len(distinct) < 3:
        return Spectrum(np.ones(1), np.ones(1), 1.0, False)
    gaps, span = np.diff(distinct), distinct[-1] - distinct[0]
    finest = span / np.median(gaps) / 2
    most = min(finest, _CYCLES_A_ROW * len(x), 4 * _MOST_CYCLES)
    place = (x - distinct[0]) / span
    found = [_peaks(place, y, most)]
    if finest > most:
        found.append(_peaks(place, y, min(finest, _MOST_CYCLES)))
    if finest > max(most, _MOST_CYCLES) and gaps.max() > span / 100:
        # Too many cycles to count: the fuller side of the widest gap tells the period roughly.
        before = x <= distinct[gaps.argmax()]
        side = before if 2 * before.sum() > len(x) else ~before
        if extent := np.ptp(x[side]):
            part = spectrum(x[side], y[side])
            found.append((part.peaks * span / extent, part.chances))
    peaks, chances = np.concatenate(found, axis=1)
    return Spectrum(peaks, chances / chances.sum(), most, bool(gaps.max() > 8 * np.median(gaps)))


def _peaks(place: Floats, y: Floats, most: float) -> tuple[Floats, Floats]:
    centred = place - place.mean()
    wiggle = y - y.mean() - centred * (centred @ y) / (centred @ centred)
    # Sums on a fine grid stand in for uneven x; the padding gives four frequencies to a cycle.
    cells = 1 << int(np.ceil(np.log2(4 * most)))
    gridded = np.bincount(np.rint(place * cells).astype(np.int64), wiggle)
    power = np.abs(np.fft.rfft(gridded, 4 * cells))[: int(4 * most) + 2]
    peaks = 1 + np.flatnonzero((power[1:-1] >= power[:-2]) & (power[1:-1] >= power[2:]))
    peaks = np.append(peaks[np.argsort(-power[peaks])[:_PEAKS]], 2)
    chances = power[peaks] + 1e-300
    return peaks / 4, chances / chances.sum()
