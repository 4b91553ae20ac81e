"""Each series' own answers, from the code that answers a single fit."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.messages import Language
from ..base.notices import Notice
from .choices import Analysis
from .commands import notice_to_dict
from .many import Many, about
from .options import QUESTIONS

if TYPE_CHECKING:
    from .results import Results

# These set how a question is answered, and ask nothing.
_SETTINGS = {
    "locale",
    "readings",
    "confidence",
    "new_weight",
    "service_level",
    "tolerance",
    "sample",
    "dilution",
}


class Listing:
    def __init__(self, many: Many, analysis: Analysis) -> None:
        self.many, self.analysis, self._results = many, analysis, dict[int, "Results"]()

    def __getitem__(self, index: int) -> "Results":
        """One series by itself, with any shared parameters as they were fitted."""
        from .results import Results

        if index not in self._results:
            self._results[index] = Results(self.analysis, [self.many.listed(index)])
        return self._results[index]

    @cached_property
    def asked(self) -> dict[int, "Results"]:
        """The series that may have answers or notices. The others are all in the one pass's arrays."""
        fits, questions = self.many.fits, {option.field for option in QUESTIONS} - _SETTINGS
        wanted = ~fits.in_one_pass | bool(questions & self.analysis.chosen().keys())
        unused = fits.groups.stacked[1][~fits.whole.used]
        wanted[unused[unused >= 0]] = True
        return {index: self[index] for index in np.flatnonzero(wanted & fits.ok).tolist()}

    def warnings_of(self, index: int) -> list[Notice]:
        """A wrong model comes before the failed QC samples and the like that follow from it."""
        own = self.asked[index].warnings if index in self.asked else []
        return [*self.many.doubts_of(index), *own]

    def notices(self, opened: int) -> Iterator[Notice]:
        """One for each sort that series besides the open one have, which names them and quotes the first."""
        by_key: dict[str, dict[int, Notice]] = {}
        for index in range(len(self.many)) if self.many.examined else self.asked:
            for notice in self.warnings_of(index):
                by_key.setdefault(notice.key, {})[index] = notice
        for found in by_key.values():
            first, names = (
                found.get(opened) or next(iter(found.values())),
                [self.many.names[i] for i in found],
            )
            everywhere = len(found) == len(self.many) - len(self.many.fits.failures)
            if everywhere and all(notice.values == first.values for notice in found.values()):
                yield first
            else:
                name = self.many.names[opened if opened in found else next(iter(found))]
                yield about(first, name, names)

    def more_about(self, opened: int, said: Sequence[Notice]) -> Iterator[Notice]:
        """What only opening a series finds."""
        name, keys = self.many.names[opened], {notice.key for notice in said}
        if self.many.fits.shared:
            yield Notice("many.shown_alone", name=name)
        for notice in self.many[opened].notices:
            # Sharing is the cure for a curve that its own rows leave open.
            if notice.key not in keys and not (self.many.fits.shared and notice.key.startswith("nonlinear.")):
                yield about(notice, name)

    def to_dict(self, language: Language, opened: str | None) -> dict[str, Any]:
        """The series that is named as `opened` has its six methods too."""
        series = [{"name": name} | self._entry(index, language) for index, name in enumerate(self.many.names)]
        if opened is not None:
            place = self.many.place_of(opened)[0]
            series[place] |= self.many[place].comparison.to_dict(language)
        difference = self.many.fits.difference
        return {"series": series, "difference": difference and difference.to_dict()}

    def _entry(self, index: int, language: Language) -> dict[str, Any]:
        fits = self.many.fits
        if index in fits.failures:
            return {"status": "failed", "reason": fits.failures[index].text(language)}
        entry: dict[str, Any] = {"status": "ok", "n": int(fits.n[index])}
        warnings = [notice_to_dict(notice, language) for notice in self.warnings_of(index)]
        if (results := self.asked.get(index)) is None:
            return entry | {
                "fit": self.many.fit_to_dict(index, self.analysis.confidence),
                "warnings": warnings,
                "predictions": [],
                "inverse": [],
            }
        return (
            entry
            | {"fit": results.fit.to_dict() | results.measurements.intervals_json(), "warnings": warnings}
            | results.answers_to_dict()
        )


def listing_of(many: Many, analysis: Analysis) -> Listing:
    """Opening another series asks nothing new of the rest, so the latest listing is kept."""
    analysis = analysis.without("series", "explain")
    if many.listing is None or many.listing.analysis != analysis:
        many.listing = Listing(many, analysis)
    return many.listing
