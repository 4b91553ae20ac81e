import csv
import io
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from openpyxl.utils.datetime import to_excel
from reading.files import contents, table_of, workbook

from sixfit import InputError, read

NUMBERS = [
    lambda value: f"{value}",
    lambda value: f"{value:,}",
    lambda value: f"{value}".replace(".", ","),
    lambda value: f"{value:,}".translate(str.maketrans(",.", ".,")),
    lambda value: f"{value:,}".translate(str.maketrans(",.-", "\xa0,−")),
    lambda value: f"${value:,}" if value >= 0 else f"(${-value:,})",
    lambda value: f"{value}円".replace("-", "▲"),
    lambda value: f"{value * 100}%",
    lambda value: f"{value:E}",
    lambda value: f"{value}".translate({code: code + 0xFEE0 for code in range(33, 127)}),
]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y年%m月%d日"]


def untidy_rows(chance):
    """A table as someone might keep it, and the values that it holds."""
    count, spelling = chance.randint(4, 30), chance.choice(DATES)
    days = [
        date(2024, 1, 13) + timedelta(days) for days in [0, *sorted(chance.sample(range(1, 900), count - 1))]
    ]
    x, y = ([Decimal(chance.randint(-(10**6), 10**7)).scaleb(-2) for _ in days] for _ in "xy")
    spell_x, spell_y = chance.choices(NUMBERS, k=2)
    rows = [
        [chance.choice(["North", "Max", "東, 西"]), d.strftime(spelling), spell_x(a), spell_y(b)]
        for d, a, b in zip(days, x, y, strict=True)
    ]
    true = {"day": list(map(to_excel, days)), "x": list(map(float, x)), "y": list(map(float, y))}
    if chance.random() < 0.4:
        gap = chance.randrange(count)
        rows[gap][3], true["y"][gap], y[gap] = chance.choice(["", "NA", "-", "<0.01", "lost"]), None, 0
    rows.insert(chance.randrange(count), [])
    header = ["site", "day", "x", "y"]
    above = chance.choice([[], [["Survey 2024"], []], [["Exported", "2025-01-01"], ["Rows", "12"]]])
    units = chance.choice([[], [["", "", "kg", "m/s"]], [["(name)", "(date)", "(a)", "(b)"]]])
    total = [[chance.choice(["Total", "合計", ""]), "", spell_x(sum(x)), spell_y(sum(y))]] * chance.randint(
        0, 1
    )
    below = chance.choice([[], [[], ["Source: own records"]]])
    margin = [""] * chance.choice([0, 0, 2])
    return [margin + row for row in [*above, header, *units, *rows, *total, *below]], true


@pytest.mark.parametrize("seed", range(150))
def test_an_untidy_table_gives_the_clean_one(seed):
    chance = random.Random(seed)
    rows, true = untidy_rows(chance)
    if chance.random() < 0.2:
        data = workbook(Notes=[["See the next sheet"]], Data=rows)
    else:
        dialect = {
            "delimiter": chance.choice(",;\t"),
            "quoting": chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        }
        csv.writer(file := io.StringIO(), lineterminator=chance.choice(["\n", "\r\n"]), **dialect).writerows(
            rows
        )
        data = file.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
    table = table_of(data)
    assert contents(table) == true
    listed = [*table.rows.tolist(), *(row.row for row in (*table.set_aside, *table.passed_over))]
    assert sorted([*listed, table.read_as.header_row]) == list(range(1, len(rows) + 1))


def test_read_gives_a_frame_with_the_account(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("n;day;t;y\na;2025-04-01;6:00;1,5\nb;;7:30;oops\nc;2025-04-03;9:00;2,5\nTotal;;;4\n")
    frame = read(path)
    assert frame.index.tolist() == [2, 3, 4]
    assert frame.loc[2].tolist() == ["a", pd.Timestamp("2025-04-01"), pd.Timedelta(hours=6), 1.5]
    assert frame.loc[3].isna().tolist() == [False, True, False, True]
    assert frame.attrs["unreadable"] == [{"row": 3, "column": "y", "text": "oops"}]
    assert [row["text"] for row in frame.attrs["set_aside"]] == ["Total;;;4"]
    assert len(read(io.BytesIO(path.read_bytes()), keep_totals=True)) == 4
    with pytest.raises(InputError, match="Cannot open"):
        read(tmp_path / "absent.csv")


def test_threads_may_share_a_table():
    table = table_of("x,y\n" + "".join(f"{row},{row % 7}\n" for row in range(5000)))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: table.column("x").values.sum(), range(8))) == {np.arange(5000).sum()}


def test_reading_leaves_pandas_unloaded(tmp_path):
    (tmp_path / "a").write_bytes(workbook(S=[["d", "y"], [date(2025, 1, 1), 1], [date(2025, 1, 2), "2 kg"]]))
    (tmp_path / "b").write_bytes(
        'd,y\n4月,"1,234"\nd,y\n5月,0.12345678901234567\n6月,\n合計,9\n'.encode("cp932")
    )
    script = """
import sys, pathlib, sixfit.reading
for path in pathlib.Path().iterdir():
    table = sixfit.reading.read_table(path.read_bytes(), wanted=["d", "y"])
    [(c.blank, c.gap_reason(0), table.total_values(c)) for c in table.columns]
    table.columns[0].parse([table.columns[0].text(0)])
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_the_frame_can_be_edited():
    frame = read(b"x,y\n1,2\n3,$5\n")
    frame.loc[2] = [7, 8]
    assert frame.to_dict("list") == {"x": [7, 3], "y": [8, 5]}
