"""Streamlit's own words, translated."""

from sixfit.base.messages import Message, Translator

_STREAMLIT_WORDS = (
    "page.streamlit_select_all",
    "page.streamlit_no_results",
    "page.streamlit_clear_selection",
    "page.streamlit_search",
    "page.streamlit_fullscreen",
    "page.streamlit_close_fullscreen",
    "page.streamlit_copy",
    "page.streamlit_copied",
    "page.streamlit_too_large",
)


def streamlit_words(t: Translator) -> dict[str, str]:
    """Streamlit has only English, so the page's script swaps these where they appear."""
    return {Message(key).text("en"): t(key) for key in _STREAMLIT_WORDS}
