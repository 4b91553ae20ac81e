"""The page's state, without a browser."""

import gc
import weakref
from importlib.resources import files
from unittest.mock import Mock

import pytest
from streamlit.testing.v1 import AppTest

from sixfit.dashboard import reading, work
from sixfit.dashboard.views import VIEWS

LINE = "x\ty\n1\t3\n2\t5\n3\t7\n4\t9\n"


@pytest.fixture
def page():
    app = AppTest.from_file(str(files("sixfit.dashboard") / "app.py"), default_timeout=60).run()
    yield app
    assert not app.exception


def paste(page, text):
    page.text_area(key="paste").set_value(text).run()


def turn(page, **settings):
    for key, value in settings.items():
        page.session_state["workspace"].settings[key] = value
    page.run()


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def shown(page):
    return "".join(element.proto.body for element in page.get("html") if "<script>" not in element.proto.body)


def test_a_rerun_neither_reads_nor_fits_again(page, monkeypatch):
    monkeypatch.setattr(reading, "open_table", read := Mock(wraps=reading.open_table))
    monkeypatch.setattr(work, "run", fit := Mock(wraps=work.run))
    paste(page, LINE)
    for view in VIEWS:
        turn(page, view=view)
        assert not page.exception
    turn(page, language="ja")
    assert (read.call_count, fit.call_count) == (1, 1)


def test_every_view_takes_times_of_day(page):
    paste(page, "in,out\n9:00,17:10\n9:30,17:20\n11:00,19:30\n12:15,20:00\n13:00,21:45\n")
    for view in VIEWS:
        turn(page, view=view)
        assert not page.exception


def test_a_correction_keeps_the_settings_and_a_new_table_does_not(page):
    page.session_state["options"] = True  # a closed panel has no controls
    paste(page, LINE)
    labelled(page.selectbox, "Intercept").set_value("none").run()
    paste(page, LINE.replace("9", "11"))
    assert "y = 2.6x<" in shown(page)
    paste(page, "x\ty\n1\t4\n2\t7\n3\t10\n")
    assert "y = 3x + 1<" in shown(page)


def test_a_slip_in_predict_does_not_hold_up_the_export(page):
    turn(page, view="predict")
    labelled(page.text_area, "Values of").set_value("seven").run()
    turn(page, view="export")
    assert "seven" in shown(page)
    assert len(page.get("download_button")) == 6


def test_an_answer_that_was_only_looked_at_can_be_left_out_again(page):
    turn(page, view="predict", question="stock")
    source = page.session_state["workspace"].sources["workers"]
    assert source.analysis.lead_time == 1
    labelled(page.button, "Leave this out").click().run()
    assert source.analysis.lead_time is None


def test_values_typed_for_one_column_are_not_asked_of_another(page):
    turn(page, view="predict")
    labelled(page.text_area, "Values of").set_value("7").run()
    labelled(page.selectbox, "x").set_value("output").run()
    assert labelled(page.text_area, "Values of").value == ""
    labelled(page.selectbox, "x").set_value("workers").run()
    assert labelled(page.text_area, "Values of").value == "7"


def test_a_warning_has_a_button_in_place_of_the_commands_option(page):
    paste(page, "x\ty\n1\t1,250\n2\t2,500\n3\t3,750\n")
    assert "can be read two ways" in shown(page)
    assert "--decimal" not in shown(page)
    page.button(key="cure-first-0-0").click().run()
    assert "y = 1.25x<" in shown(page)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("day,y\n3/20/2017,62.7%\n4/10/2017,58.5%\n4/17/2017,62%\n", ["month first", "as fractions"]),
        ("x\ty\n1,5\t23,4\n3,125\t40,2\n4\t49,875\n", ["Every comma in x and y"]),
        ("x,y\n1,($3.50)\n2,$1.00\n3,$4.00\n", ["read as negative"]),
    ],
)
def test_the_page_says_how_cells_were_understood(page, text, said):
    paste(page, text)
    assert [words for words in said if words not in shown(page)] == []


def test_a_replaced_table_is_let_go_without_waiting_for_the_collector(page, request):
    gc.disable()
    request.addfinalizer(gc.enable)
    held = []
    for slope in range(2, 6):
        paste(page, f"x{slope}\ty\n" + "".join(f"{x}\t{slope * x + x % 3}\n" for x in range(20_000)))
        turn(page, view="predict")
        state = page.session_state
        held += map(weakref.ref, (state["workspace"].sources["paste"], state["remembered"]["results"][1].fit))
    assert [each() for each in held[:4]] == [None] * 4
