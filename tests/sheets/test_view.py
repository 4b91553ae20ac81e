"""The worksheets view, run without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from sixfit.dashboard.workspace import Workspace


def script():
    from types import SimpleNamespace

    import sixfit
    from sixfit.base.messages import Translator
    from sixfit.dashboard.views.worksheets import show

    comparison = sixfit.compare([4, 5, 9, 11], [60, 85, 127, 150], "poly2")
    show(
        SimpleNamespace(
            results=comparison, t=Translator("en"), decimal=".", once=lambda name, make, *_: make()
        )
    )


@pytest.mark.parametrize(
    ("method", "words", "formulas"),
    [
        ("formula", "It finds only one slope.", []),
        ("linest", "cleaned copy", ["=LINEST(B2:B5,A2:A5^{1,2},TRUE,TRUE)"]),
    ],
)
def test_a_method_shows_its_sheet_or_its_reason(method, words, formulas):
    app = AppTest.from_function(script, default_timeout=60)
    app.session_state["workspace"] = Workspace(settings={"worksheet": method})
    app.run()
    assert not app.exception
    assert words in "".join(element.proto.body for element in app.get("html"))
    assert [code.value for code in app.code] == formulas
