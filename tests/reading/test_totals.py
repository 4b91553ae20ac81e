import numpy as np
import pandas as pd
import pytest
from reading.files import aside, codes, contents, table_of
from reading.simulation import clean, outcomes, with_summaries

import sixfit

NAMED = "n,x,y\na,1,2.5\nb,2,4.5\nc,4,9\n"


@pytest.mark.parametrize(
    "ending",
    [
        *[
            "Total,7,16",
            "TOTAL:,,16",
            "Grand Total,8,99",
            "合　計,7,16",
            "【総計】,7,16",
            "上期計,7,16",
            "Summe,7,16",
        ],
        *["East Total,7,16", "Total (n=3),7,16", "Total sales,,17", ",Total,16", ",7,16", ",,16", "All,7,16"],
        *["Average,2.3,5.3", "平均,2.33,5.33", "Mean of runs,2.333,5.333", "Max,4,9", "SD,1.53,3.33"],
        *["Total,7,16\nAverage,2.3,5.3\nn,3,3", "Min,1,2.5\nMax,4,9", "\nSlope,2.2,0.1\nIntercept,0.3,0.2"],
    ],
)
def test_closing_summaries_are_set_aside(ending):
    table = table_of(NAMED + ending)
    assert contents(table) == {"x": [1, 2, 4], "y": [2.5, 4.5, 9]}
    assert len(table.set_aside) == len(ending.strip().splitlines())


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6\n",
        "x,y\n1,2.1\n2,3.9\n3,6\n",
        "x,y\n0,0\n1,2\n2,4\n3,6\n",
        "x,y\n10,20\n20,40\n30,60\n60,120\n",
        "x,y\n1,3\n2,5\n3,7\n6,13\n",
        "x,y\n1,3\n2,5\n3,7\n6,\n",
        "x,y\n0,0\n0,0\n0,0\n0,0\n",
        "x,y\n" + "".join(f"{2**k},{3 * 2**k}\n" for k in range(40)),
        "day,y\n2025-01-01,1\n2025-01-02,2\n2025-01-03,3\n2025-01-04,4\n2025-01-05,10\n",
        *[
            NAMED + f"{name},5,11\n"
            for name in ("Total Fitness", "Max", "SD", "温度計", "会計", "Summit", "Mean Street")
        ],
        "n,x,y\nShell,9,20\nTotal,5,11\nBP,7,15\nEni,3,8\n",
        "n,x,y\nGood,9,20\nAverage,5,11\nPoor,1,3\nAverage,6,12\n",
        "n,x,y\nstd,1,10\nstd,2,19\nstd,8,80\nu,,30\nu,,35\nu,,32\n",
        "n,x,y\nTotal,1,2\nTotal,2,5\nTotal,3,7\n",
        "x,y,note\n1,2,\n2,5,\n4,9,average of two runs\n",
        "x,y,,,\n1,2,,Total,13\n2,4,,Mean,4.3\n3,7,,Slope,2.5\n",
        "x,y,,\n1,2,Total,22\n2,4,,\n3,7,,\n4,9,Max,9\n",
        "n,x,y\na,1,2\n,2,4\n,3,6\nb,4,8\n,5,10\n",
    ],
)
def test_real_rows_are_never_taken_for_totals(text):
    table = table_of(text)
    assert (aside(table), len(table.rows)) == ({}, text.count("\n") - 1)


@pytest.mark.parametrize("label", ["Subtotal", "小計", "East Total", ""])
def test_subtotals(label):
    table = table_of(f"n,x,y\na,1,3\nb,2,5\n{label},3,8\nc,4,9\nd,5,12\ne,6,13\n{label},15,34\nTotal,18,42\n")
    assert (contents(table)["x"], list(aside(table))) == ([1, 2, 4, 5, 6], [4, 8, 9])


def test_a_total_on_top_and_a_label_in_the_last_column():
    assert aside(table_of("n,x,y\n総数,7,16\na,1,2.5\nb,2,4.5\nc,4,9\n")) == {2: "total_row"}
    assert aside(table_of("n,,x,y\na,,1,2.5\nb,,2,4.5\nTotal,,4,9\n")) == {4: "total_row"}
    assert aside(table_of("x,y,n\n1,2.5,\n2,4.5,\n4,9,\n7,16,Total\n")) == {5: "total_row"}


def test_an_unlabelled_total_is_reported_and_can_be_kept():
    text = "x,y\n1,2.5\n2,4.5\n4,9\n7,16\n"
    table = table_of(text)
    assert (aside(table), codes(table), table.set_aside[0].text) == (
        {5: "total_row"},
        ["maybe_total"],
        "7,16",
    )
    assert table.total_values(table.column("y")).tolist() == [16]
    assert len(table_of(text, keep_totals=True).rows) == 4


@pytest.mark.parametrize("last", ["5,105,23", ",26.25,5.75"])
def test_unlabelled_summaries_beside_row_numbers(last):
    assert aside(table_of(f"No,x,y\n1,10,2\n2,20,5\n3,35,7\n4,40,9\n{last}\n")) == {6: "total_row"}


def test_a_total_does_not_hide_the_months_above_it():
    table = table_of("ym,y\n202411,1\n202412,3\n202501,4\n合計,8\n")
    assert (table.column("ym").kind, aside(table)) == ("month", {5: "undated_row"})


@pytest.mark.parametrize("label", ["Total", "", "z"])
def test_long_tables_follow_the_same_rules(label):
    x = np.arange(1, 70_001)
    lines = [f'a,{value},"{3 * value + 1:,}.5"' for value in x]
    lines[66_000] = "a,66001,oops"
    lines[67_000] += ",,"
    total = (3 * x + 1.5).sum() - (3 * 66_001 + 1.5)
    table = table_of("\n".join(["n,x,y", *lines, f"{label},{x.sum()},{total}", "", "Source: none"]))
    assert list(aside(table)) == [70_002, 70_004]
    np.testing.assert_array_equal(table.column("y").values, np.where(x == 66_001, np.nan, 3 * x + 1.5))


@pytest.mark.parametrize("ending", ["3,30.6", "\n3,30.6", "15,153\n3,30.6", "3,30.6\n15,153"])
def test_an_unlabelled_mean_is_left_out(ending):
    table = table_of("x,y\n1,12\n2,19\n3,33\n4,41\n5,48\n" + ending)
    assert (contents(table)["y"], len(table.notes)) == ([12, 19, 33, 41, 48], 1)


def test_a_mean_that_may_be_a_measurement_is_kept_and_reported():
    table = table_of("x,y\n10,1.21\n30,5.33\n10,1.48\n30,5.02\n20,3.26\n")
    assert (len(table.rows), codes(table)) == (5, ["maybe_total_kept"])
    assert aside(table_of("x,y\n2,1\n4,2\n6,3\n8,4\n5,2.5\n")) == {}


@pytest.mark.parametrize("count", [5, 5000])
def test_a_total_on_top_and_a_mean_below_by_arithmetic_alone(count):
    x = np.arange(3, count + 3)
    y = x * x % 101 + x % 2
    data = "".join(f"a{left},{left},{right}\n" for left, right in zip(x, y, strict=True))
    assert aside(table_of(f"n,x,y\n全国,{x.sum()},{y.sum()}\n{data}")) == {2: "total_row"}
    assert aside(table_of(f"n,x,y\n{data}z,{x.mean()},{y.mean():.3f}")) == {count + 2: "total_row"}


@pytest.mark.parametrize(("first", "second"), [("Q1", "Q2"), ("上期", "下期"), ("第1四半期", "第2四半期")])
def test_quarters_among_months(first, second):
    text = f"m,y\n1月,3\n2月,7\n3月,8\n{first},18\n4月,9\n5月,12\n6月,13\n{second},34\n"
    assert contents(table_of(text)) == {"m": [1, 2, 3, 4, 5, 6], "y": [3, 7, 8, 9, 12, 13]}


def test_quarters_that_name_the_rows_are_data():
    assert aside(table_of("q,x,y\nQ1,1,2\nQ2,2,4\nQ3,3,6\nQ4,4,9\nTotal,10,21\n")) == {6: "total_row"}
    assert aside(table_of("q,x,y\nQ1,0,0\n,1,2\n,2,4\nQ2,3,6\n,4,8\n,5,11\n")) == {}


def test_a_summary_is_found_whatever_its_label():
    results = [(summaries, left_out) for _, summaries, left_out, _ in outcomes(with_summaries, range(150))]
    found = sum(len(summaries & left_out) for summaries, left_out in results)
    assert found >= 0.99 * sum(len(summaries) for summaries, _ in results)
    assert all(left_out <= summaries for summaries, left_out in results)


def test_clean_tables_keep_their_rows():
    assert not any(left_out for _, _, left_out, _ in outcomes(clean, range(200)))


def test_a_name_that_sums_nothing_is_data_and_is_asked_about():
    table = table_of("n,x,y\na,3,90\nb,4,80\nc,5,72\nd,6,60\nTotal,3.5,86\n")
    assert (aside(table), table.notes[0].level) == ({}, "question")
    assert table.notes[0].cures[0].changes == {"exclude": {6}}


def test_a_total_of_rows_that_are_not_shown():
    assert aside(table_of("n,x,y\n全国,1260,9100\na,12,130\nb,20,150\nc,31,340\n")) == {2: "total_row"}


@pytest.mark.parametrize(
    "times", [("202411", "202412", "202501"), ("2021", "2022", "2023"), ("9:00", "9:30", "10:00")]
)
def test_a_word_among_the_dates_is_no_observation(times):
    text = "t,x,y\nweight,3,5\n{},1,2.5\n{},2,4.5\n{},4,9\n,5,11\n".format(*times)
    assert (aside(table_of(text)), contents(table_of(text))["x"]) == ({2: "undated_row"}, [1, 2, 4, 5])


def test_thousands_of_subtotals():
    groups = np.random.default_rng(0).integers(100, 999, (3000, 3, 2))
    lines = [
        f"{name},{x},{y}"
        for g in groups
        for name, (x, y) in zip([*"abc", "小計"], [*g, g.sum(axis=0)], strict=True)
    ]
    assert contents(table_of("\n".join(["n,x,y", *lines])))["y"] == groups[:, :, 1].ravel().tolist()


@pytest.mark.parametrize("months", [("202411", "202412", "202501"), ("2024-11", "2024-12", "2025-01")])
def test_a_bare_year_among_months(months):
    table = table_of("m,y\n{},5\n{},7\n2024,61\n{},8\n".format(*months))
    assert (aside(table), table.column("m").kind) == ({4: "undated_row"}, "month")


def test_a_block_of_descriptive_statistics():
    data = np.array([[160, 58], [180, 80], [170, 62], [165, 64], [175, 73], [158, 51]])
    block = pd.DataFrame(data).describe().round(2).to_csv(header=False)
    assert len(table_of("n,x,y\n" + "".join(f"p,{x},{y}\n" for x, y in data) + block).rows) == 6


def test_a_third_row_midway_between_the_first_two_is_data():
    x = [0.83, 0.21, 0.52, 0.96, 1.14, 1.39, 1.61, 1.87]
    text = "x,y\n" + "".join(f"{value},{(value + 0.03) / 1.3}\n" for value in x)
    assert len(sixfit.read(text.encode())) == len(x)


@pytest.mark.parametrize(
    "levels",
    [(1, 2, 3, 6), (1, 2, 4, 7), (0, 5, 10, 15), (0, 2, 4, 6, 12), (2, 4, 6, 8, 20, 40), (6, 3, 2, 1)],
)
@pytest.mark.parametrize("slope", [0.0213, 0.1, 1530.7])
def test_readings_in_proportion_are_no_second_witness(levels, slope):
    assert aside(table_of("x,y\n" + "".join(f"{x},{slope * x:.3f}\n" for x in levels))) == {}


def test_a_top_standard_that_equals_the_sum_of_the_others_is_data():
    assert len(sixfit.read(b"conc,abs\n1,.021\n2,.040\n3,.062\n4,.081\n10,.204\n")) == 5


@pytest.mark.parametrize(
    "text",
    [
        "qty,amount\n7,840\n12,1440\n18,2160\n25,3000\n31,3720\n93,11160\n",
        "x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.1\n15,30.1\n",
        "x,y\n160,58\n180,80\n170,62\n165,64\n175,73\n15.8,18.0\n",
        "x,y\n160,58\n180,80\n170,62\n165,64\n175,73\n10,11\n",
    ],
    ids=["priced", "nearly proportional", "two SD", "interquartile range"],
)
def test_summaries_without_a_name(text):
    assert aside(table_of(text)) == {7: "total_row"}


def test_totals_of_years_that_take_turns():
    states = np.random.default_rng(0).integers(1000, 9999, (2, 3, 2, 2))
    areas = [area for region in states for area in (region.sum(axis=0), *region)]
    lines = [f"a,{year},{x},{y}" for area in areas for year, (x, y) in zip((2015, 2016), area, strict=True)]
    assert list(aside(table_of("\n".join(["area,year,x,y", *lines])))) == [2, 3, 10, 11]


@pytest.mark.parametrize(
    "periods",
    [
        ("Feb 2024", "Mar 2024", "Q1 2024", "Apr 2024"),
        ("2024-01-30", "2024-01-31", "Jan 2024", "2024-02-01"),
        ("令和6年2月", "令和6年3月", "令和5年度", "令和6年4月"),
        ("0", "5", "Gain", "10"),
    ],
)
def test_a_row_that_is_out_of_the_series_of_times(periods):
    text = "Time,x,y\n{},1,2.5\n{},2,4.5\n{},70,85\n{},4,9\n".format(*periods)
    assert aside(table_of(text)) == {4: "undated_row"}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Dilution", ("1/10", "1/20", "10倍", "1/25")),
        ("Expiry", ("2025-03-01", "2025-01-01", "soon", "2025-02-01")),
    ],
)
def test_remarks_that_look_like_dates_leave_out_no_row(name, cells):
    assert aside(table_of("x,y,{}\n1,2.5,{}\n2,4.5,{}\n4,9,{}\n5,11,{}\n".format(name, *cells))) == {}


LOADS = np.array([[12.1, 3.42], [25.3, 6.11], [31.8, 7.95], [44.0, 10.2], [52.7, 12.88], [68.2, 15.7]])
SD = LOADS.std(axis=0, ddof=1)


@pytest.mark.parametrize(
    "summary",
    [
        2.5706 * SD / 6**0.5,
        np.exp(np.log(LOADS).mean(axis=0)),
        (LOADS**2).sum(axis=0),
        5 * SD**2,
        (LOADS**2).mean(axis=0) ** 0.5,
        LOADS.mean(axis=0) + 3 * SD,
    ],
    ids=["confidence", "geometric mean", "SUMSQ", "DEVSQ", "RMS", "control limit"],
)
def test_rarer_statistics(summary):
    text = "x,y\n" + "".join(f"{x:.2f},{y:.2f}\n" for x, y in [*LOADS, summary])
    assert list(aside(table_of(text))) == [8]


def test_a_pivot_table_with_a_group_of_one():
    rows = (
        "East,61,1310 Ann,12,260 Bob,30,655 Cy,19,395 West,41,850 Di,41,850 North,35,742 Fay,8,170 Gus,27,572"
    )
    assert list(aside(table_of("\n".join(["n,x,y", *rows.split(), "All,137,2902"])))) == [2, 6, 8, 11]


def test_a_total_that_was_sorted_among_its_rows():
    text = "n,x,y\nAT,9.0,447\nBE,11.6,554\nEU,42.5,1858\nDK,5.9,381\nFI,5.5,268\nGR,10.5,208\n"
    assert list(aside(table_of(text))) == [4]


def test_a_national_row_for_each_of_many_years():
    regions = np.random.default_rng(0).integers(500, 9000, (5, 9, 2))
    lines = [
        f"a,{2000 + at},{x},{y}" for area in (regions.sum(axis=0), *regions) for at, (x, y) in enumerate(area)
    ]
    assert list(aside(table_of("\n".join(["area,year,x,y", *lines])))) == list(range(2, 11))


def test_as_many_rows_of_codes_and_weights_as_months():
    text = (
        "t,a,b\ncode,1,2\nserial,1,2\nweight,3190,837\n202001,10.5,10.2\n202002,10.3,9.8\n202003,10.1,9.7\n"
    )
    assert list(aside(table_of(text))) == [2, 3, 4]


@pytest.mark.parametrize(
    ("periods", "left_out"), [("W01 W02 W03 Target", [5]), ("Q1 Q2 Q3 Plan", [5]), ("T1 early late T2", [])]
)
def test_a_word_among_periods_that_are_not_dates(periods, left_out):
    text = "Period,x,y\n{},1,2.5\n{},2,4.5\n{},4,9\n{},5,11\n".format(*periods.split())
    table = table_of(text)
    assert (list(aside(table)), codes(table)) == (left_out, ["maybe_undated"] * len(left_out))
