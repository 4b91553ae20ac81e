"""What every report has: its title, where it came from, and pictures held within it."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import date
from importlib.metadata import version

from ..base.display import printable
from ..base.messages import Translator
from ..present.markup import templates


def document(
    template: str, title: str, source: Sequence[str | None], t: Translator, **contents: object
) -> str:
    """`template` extends document.html. `source` names the file, and then anything within it."""
    origin = [*filter(None, source), date.today().isoformat(), f"sixfit {version('sixfit')}"]
    return printable(templates().get_template(template).render(title=title, origin=origin, t=t, **contents))


def embedded(svg: str) -> str:
    return b64encode(svg.encode()).decode()
