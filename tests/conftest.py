import locale

import pytest
from commanding import fit_json  # noqa: F401
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_english(monkeypatch):
    """The command speaks the system's language unless told otherwise."""
    monkeypatch.setattr(locale, "getlocale", lambda *_: ("en_US", "UTF-8"))
