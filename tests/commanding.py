"""`sixfit fit` on a table given as text."""

import json

import pytest

from sixfit.cli import main


@pytest.fixture
def fit_json(tmp_path, capsys):
    """Gives the JSON, or with `code` the message of the refusal."""

    def run(table, *options, code=0):
        file = tmp_path / "table"
        file.write_bytes(table if isinstance(table, bytes) else table.encode())
        assert main(["fit", str(file), "--lang", "en", "--json", *map(str, options)]) == code
        out, error = capsys.readouterr()
        return error if code else json.loads(out)

    return run


def codes(result, key="warnings"):
    return [notice["code"] for notice in result[key]]


def csv(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]) + "\n"
