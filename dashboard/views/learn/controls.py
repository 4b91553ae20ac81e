"""Controls that keep their values through a change of language, and start afresh on other data."""

from collections.abc import Callable, Sequence

import streamlit as st

from sixfit.base.messages import Translator
from sixfit.learn.dials import Dial, LineDials
from sixfit.learn.subject import Line, Subject


def key_of(subject: Subject, name: str) -> str:
    numbers = (subject.n, subject.origin, subject.x_mean, subject.x_variation, subject.best, subject.least)
    return f"learn-{name}-{abs(hash(numbers))}"


def slide(
    label: str,
    stops: Sequence[float],
    key: str,
    start: float,
    words: Callable[[float], str],
    disabled: bool = False,
) -> float:
    """A slider over listed stops, which can be exact answers and of any size, as a plain slider's cannot."""
    held, wording = st.session_state.get(key), (label, words(stops[0]))
    # The browser needs the value anew under new wording, but sending it each time would undo quick moves.
    if held not in stops or st.session_state.get(f"{key}-wording") != wording:
        st.session_state.update({key: held if held in stops else start, f"{key}-wording": wording})
    st.select_slider(label, stops, format_func=words, key=key, disabled=disabled, persist_state="session")
    return float(st.session_state[key])


def turn(label: str, dial: Dial, key: str, start: float) -> float:
    return slide(label, dial.stops, key, dial.nearest(start), dial.label)


def toggle(label: str, key: str) -> bool:
    st.session_state[key] = st.session_state.get(key, False)
    return st.toggle(label, key=key, persist_state="session")


def move_line(dials: LineDials, key: str, t: Translator) -> Line:
    return Line(
        turn(t("learn.slope"), dials.a, f"{key}-a", dials.start.a),
        turn(t("learn.intercept"), dials.b, f"{key}-b", dials.start.b),
    )


def offer_line(label: str, line: Line, dials: LineDials, key: str) -> None:
    """A button that puts the sliders of `move_line` on `line`."""
    offer(label, {f"{key}-a": dials.a.nearest(line.a), f"{key}-b": dials.b.nearest(line.b)})


def offer(label: str, settings: dict[str, float]) -> None:
    st.button(label, icon=":material/my_location:", on_click=lambda: st.session_state.update(settings))
