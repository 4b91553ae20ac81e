import subprocess
import sys

SCRIPT = """
import requests, streamlit.net_util, streamlit.web.cli
from streamlit.web.server.server_util import is_url_from_allowed_origins
from sixfit.dashboard.__main__ import serve

asked = []
requests.get = lambda address, **options: asked.append(address)
streamlit.net_util.get_internal_ip = lambda: None
streamlit.web.cli.main = lambda *arguments, **options: None
serve([])
print(is_url_from_allowed_origins("http://other.test"), asked)
"""


def test_judging_a_foreign_origin_sends_nothing_anywhere():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).strip() == "False []"
