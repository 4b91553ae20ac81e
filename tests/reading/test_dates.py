from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.datetime import to_excel
from reading.files import codes, column_of

from sixfit import InputError


def serials(*texts):
    return [to_excel(datetime.fromisoformat(text)) for text in texts]


@pytest.mark.parametrize(
    "text",
    [
        *["2025-04-13", "2025/4/13", "2025.04.13", "13/04/2025", "4/13/2025", "13.4.2025", "4/13/25"],
        *["13 Apr 2025", "13-Apr-25", "April 13th, 2025", "Sun, 13 Apr 2025", "13APR2025", "13. April 2025"],
        *[
            "13 avr. 2025",
            "13 de abril de 2025",
            "2025年4月13日",
            "２０２５年４月１３日（日）",
            "2025/4/13(日)",
        ],
        *["令和7年4月13日", "R7.4.13", "R07/04/13", "2025-04-13T00:00:00Z", "4/13/2025 12:00:00 AM"],
    ],
)
def test_a_day_in_any_spelling(text):
    column = column_of([text])
    assert (column.kind, column.values.tolist()) == ("date", serials("2025-04-13"))


@pytest.mark.parametrize(
    ("cells", "months"),
    [
        (["2024-12", "2025/1"], ["2024-12", "2025-01"]),
        (["Dec-24", "Jan 2025", "2/2025", "2025M03"], ["2024-12", "2025-01", "2025-02", "2025-03"]),
        (["2024Q4", "Q1 2025"], ["2024-10", "2025-01"]),
        (["平成31年4月", "令和元年5月", "R1.6"], ["2019-04", "2019-05", "2019-06"]),
        (["2024年11月", "12月", "1月", "2025年2月"], ["2024-11", "2024-12", "2025-01", "2025-02"]),
        (["2024年11月", "12", "2025年1月", "2"], ["2024-11", "2024-12", "2025-01", "2025-02"]),
        (["2024年7～9月", "10～12月", "1～3月"], ["2024-07", "2024-10", "2025-01"]),
        (["3Q24", "Q4 '24", "2025年第1四半期"], ["2024-07", "2024-10", "2025-01"]),
        (["2024 Jul-Sep", "Oct-Dec", "2025 Jan-Mar"], ["2024-07", "2024-10", "2025-01"]),
        (["Jan 2025*", "Feb 2025 (p)", "2025年3月(速報)"], ["2025-01", "2025-02", "2025-03"]),
        (["2024 Q3", "Q4", "2025 Q1", "Q2"], ["2024-07", "2024-10", "2025-01", "2025-04"]),
        (["Oct-Dec 2024", "2025 Jan-Mar"], ["2024-10", "2025-01"]),
        (["11/24", "12/24", "01/25"], ["2024-11", "2024-12", "2025-01"]),
        (["11.2024", "12.2024", "01.2025"], ["2024-11", "2024-12", "2025-01"]),
        (["202411", "202412", "202501"], ["2024-11", "2024-12", "2025-01"]),
        (["2024.10", "2024.11", "2024.12", "2025.01"], ["2024-10", "2024-11", "2024-12", "2025-01"]),
        (["2024.09", "2024.1", "2024.11"], ["2024-09", "2024-10", "2024-11"]),
        (["2024.9", "2024.10", "2024.11"], ["2024-09", "2024-10", "2024-11"]),
        (["2024.1", "2024.11", "2024.12", "2025.1"], ["2024-10", "2024-11", "2024-12", "2025-01"]),
    ],
)
def test_months(cells, months):
    column = column_of(cells)
    assert (column.kind, column.values.tolist()) == ("month", serials(*(month + "-01" for month in months)))


@pytest.mark.parametrize(
    "cells",
    [
        ["202411", "202412", "202413"],
        ["2000.03", "2000.01", "2000.04", "2000.02"],
        ["2025.1", "2025.2", "2025.3"],
        ["1.2", "2.2", "3.2"],
        ["1993.5", "1994.5", "1995.5"],
        ["2024.25", "2024.5", "2024.75"],
        ["2021", "2022", "2023"],
        ["1950.1", "1960.1", "1970.1", "1980.1"],
        ["195011", "200105", "209903"],
    ],
)
def test_numbers_that_only_resemble_months(cells):
    column = column_of(cells)
    assert (column.kind, column.values.tolist()) == ("number", list(map(float, cells)))


def test_the_user_settles_months():
    assert codes(column_of(["202411", "202412", "202501"])) == ["read_as_months"]
    assert column_of(["202411", "202412", "202501"], months=False).values[0] == 202411
    assert codes(column_of(["2025.1", "2025.2", "2025.3"])) == ["may_be_months"]
    assert column_of(["2025.1", "2025.2"], months=True).values.tolist() == serials("2025-01-01", "2025-02-01")
    assert column_of(["2025.1", "2025.2"], name="年月").kind == "month"
    assert column_of(["20250130", "20250131", "20250201"]).values[2] == serials("2025-02-01")[0]


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        ("11月 12月 1月 2月", [11, 12, 13, 14]),
        ("Oct Jan Apr Jul", [10, 13, 16, 19]),
        ("Feb Jan Dec Nov", [14, 13, 12, 11]),
        ("Jan Feb Mar Jan Feb Mar", [1, 2, 3, 1, 2, 3]),
        ("Dec Jan Feb Dec Jan Feb", [12, 13, 14, 12, 13, 14]),
        ("Dec Dec Jan Jan", [12, 12, 13, 13]),
        ("May Jan Mar Feb", [5, 1, 3, 2]),
    ],
)
def test_months_without_a_year_count_on(cells, counts):
    column = column_of(cells.split())
    assert (column.kind, column.values.tolist()) == ("month_count", counts)
    assert codes(column) == ["months_counted_on"] * (max(counts) > 12)


def test_days_without_a_year_cross_new_year():
    for cells in (
        ["12月30日", "12月31日", "1月2日"],
        ["30-Dec", "31-Dec", "2-Jan"],
        ["12/30", "12/31", "1/2"],
    ):
        column = column_of(cells)
        assert (np.diff(column.values).tolist(), codes(column)) == ([1, 2], ["year_assumed"])
        assert column.values[0] == to_excel(date(2001, 12, 30))
    assert np.diff(column_of(["12/31", "2/29", "3/1"]).values).tolist() == [60, 1]


def test_years_of_an_era_are_years():
    column = column_of(["平成30年", "令和元年", "令和2年度"])
    assert (column.kind, column.values.tolist()) == ("number", [2018, 2019, 2020])


@pytest.mark.parametrize(
    ("cells", "years"),
    [
        (["2010-11", "2011-12", "2012-13"], [2010, 2011, 2012]),
        (["2007/08", "2008/09", "2009/10"], [2007, 2008, 2009]),
        (["平成29年度", "30", "令和元年度", "2", "3"], [2017, 2018, 2019, 2020, 2021]),
        (["昭和60年", "平成2年", "7", "12"], [1985, 1990, 1995, 2000]),
    ],
)
def test_fiscal_years_and_eras_named_once(cells, years):
    column = column_of(cells)
    assert (column.kind, column.values.tolist()) == ("number", years)


def test_bare_years_across_a_century():
    column = column_of(["98", "99", "00", "01"], "Year")
    assert (column.values.tolist(), column.parse(["03", "2004"]).tolist()) == (
        [1998, 1999, 2000, 2001],
        [2003, 2004],
    )
    assert column_of(["98", "99", "0", "1"], "Score").values.tolist() == [98, 99, 0, 1]


def test_short_years_that_run_for_over_a_century():
    years = range(1900, 2021, 20)
    column = column_of([f"3/13/{year % 100:02}" for year in years])
    assert column.values.tolist() == serials(*(f"{year}-03-13" for year in years))


def test_codes_are_not_months():
    assert column_of(["2010-11", "2010-47", "2012-15", "2013-90"]).kind == "text"
    assert column_of(["200101", "200102", "200103"], "Lot No").values.tolist() == [200101, 200102, 200103]
    assert column_of(["2501", "2502", "2503"], "nm").values.tolist() == [2501, 2502, 2503]


@pytest.mark.parametrize(
    ("name", "cells", "days"),
    [
        ("v", ["24-Nov", "24-Dec", "25-Jan"], ["2024-11-01", "2024-12-01", "2025-01-01"]),
        ("v", ["1/13/48", "1/13/50", "1/13/52"], ["1948-01-13", "1950-01-13", "1952-01-13"]),
        ("v", ["Jan-30", "Jan-45", "Jan-60"], ["1930-01-01", "1945-01-01", "1960-01-01"]),
        ("v", ["1/13/62", "1/13/99", "1/13/24"], ["1962-01-13", "1999-01-13", "2024-01-13"]),
        ("年月", ["2411", "2412", "2501"], ["2024-11-01", "2024-12-01", "2025-01-01"]),
        ("日付", ["250130", "250131", "250201"], ["2025-01-30", "2025-01-31", "2025-02-01"]),
    ],
)
def test_years_of_two_digits(name, cells, days):
    assert column_of(cells, name).values.tolist() == serials(*days)


@given(st.dates(date(1950, 1, 1), date(2090, 1, 1)))
def test_numbered_weeks_are_their_mondays(day):
    weeks = [(day + timedelta(weeks=later)).isocalendar()[:2] for later in range(3)]
    column = column_of([f"{year}{week:02}" for year, week in weeks], "Week")
    assert column.values.tolist() == [to_excel(date.fromisocalendar(*week, 1)) for week in weeks]


@pytest.mark.parametrize(
    ("name", "cells", "warned"),
    [("月", [11, 12, 1, 2], True), ("v", ["30日", "31日", "1日"], True), ("Dose", [11, 12, 1, 2], False)],
)
def test_a_count_that_starts_again_is_reported(name, cells, warned):
    assert ("starts_again" in codes(column_of(cells, name))) == warned


def test_the_order_of_day_and_month():
    either = ["03/04/2025", "03/05/2025"]
    assert column_of(either).values.tolist() == serials("2025-03-04", "2025-03-05")
    assert column_of(either).notes[0].cures[0].changes == {"date_order": "dmy"}
    assert column_of(either, date_order="dmy").values.tolist() == serials("2025-04-03", "2025-05-03")
    assert column_of(either, date_order="dmy").notes == ()
    assert column_of([*either, "13/05/2025"]).values[0] == serials("2025-04-03")[0]
    assert column_of(["03.04.2025", "03.05.2025"]).values[0] == serials("2025-04-03")[0]
    assert column_of(["11/01/2025", "01/02/2025", "05/02/2025"]).values[1] == serials("2025-02-01")[0]
    assert (
        column_of(["01/10/2024", "01/11/2024", "01/12/2024", "01/01/2025"]).values[0]
        == serials("2024-10-01")[0]
    )
    assert column_of(["25/04/01", "25/04/02", "25/04/03"]).values[0] == serials("2025-04-01")[0]


def test_impossible_dates_are_gaps_and_bare_serials_are_dates():
    column = column_of(["2025-02-27", "2025-02-28", "2025-02-29", "2025-03-01", "45718", "7", "2025-03-04"])
    np.testing.assert_array_equal(column.values, [45715, 45716, np.nan, 45717, 45718, np.nan, 45720])


def test_excel_counts_a_leap_day_in_1900():
    assert column_of(["1900-01-01", "1900-02-28", "1900-03-01"]).values.tolist() == [1, 59, 61]


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["6:00", "12:30:00", "36:00", "-1:30"], [6, 12.5, 36, -1.5]),
        (["12:00 AM", "12:30 pm", "1:00 PM", "午後3時30分"], [0, 12.5, 13, 15.5]),
        (["01:30.0", "0:00:01.8"], [0.025, 0.0005]),
        (["23:00", "23:30", "0:30"], [23, 23.5, 24.5]),
        (["9:00", "17:00", "8:00"], [9, 17, 8]),
        (["8:00", "16:00", "0:00", "8:00", "16:00", "0:00"], [8, 16, 24, 32, 40, 48]),
        (["11:30", "12:30", "1:15", "2:00"], [11.5, 12.5, 13.25, 14]),
        (["9:00", "10:00", "11:00", "9:00", "10:00"], [9, 10, 11, 9, 10]),
        (["45:00", "1:30:00", "15:00"], [0.75, 1.5, 0.25]),
        (["23:00", "24:00", "1:00"], [23, 24, 25]),
        (["1:00", "0:00", "23:00"], [25, 24, 23]),
        (["8:00", "17:00", "20:00", "7:00", "9:00"], [8, 17, 20, 31, 33]),
        (["1:00", "4:00", "8:00", "1:00", "4:00", "8:00"], [1, 4, 8, 1, 4, 8]),
        (["9:00", "9:00:36", "9:03"], [9, 9.01, 9.05]),
        (["9:00", "9:75", "10:00"], [9, np.nan, 10]),
    ],
)
def test_times_are_fractions_of_a_day(cells, hours):
    column = column_of(cells)
    assert column.kind == "time"
    np.testing.assert_allclose(column.values * 24, hours, rtol=1e-15)


def test_a_change_of_offset_keeps_the_elapsed_time():
    column = column_of(["2025-03-30T01:00:00+01:00", "2025-03-30T03:00:00+02:00"])
    assert column.values.tolist() == pytest.approx(serials("2025-03-30 01:00", "2025-03-30 02:00"), abs=1e-10)


@given(
    st.lists(st.integers(0, 2**31), min_size=1),
    st.sampled_from(
        ["%Y-%m-%d %H:%M:%S", "%d %b %Y %I:%M:%S %p", "%Y年%m月%d日 %H時%M分%S秒", "%Y%m%dT%H:%M:%S"]
    ),
)
def test_moments_match_openpyxl(seconds, spelling):
    moments = [datetime(1960, 1, 1) + timedelta(seconds=count) for count in seconds]
    column = column_of([moment.strftime(spelling) for moment in moments])
    np.testing.assert_allclose(column.values, list(map(to_excel, moments)), rtol=1e-15)


def test_typed_values_follow_the_column():
    days = column_of(["13/04/2025", "14/04/2025"])
    assert days.parse(["01/05/2025", "2025-05-01", "45778", "2025年5月"]).tolist() == [45778] * 4
    assert (
        column_of(["202411", "202412", "202501"]).parse(["202505", "2025-05", "45778"]).tolist()
        == [45778] * 3
    )
    assert column_of(["11月", "12月", "1月"]).parse(["12月", "2月", "Mar", "16"]).tolist() == [12, 14, 15, 16]
    assert column_of(["9:00", "10:00"]).parse(["12:00", "0.25"]).tolist() == [0.5, 0.25]
    with pytest.raises(InputError, match="“soon” is not a date"):
        days.parse(["soon"])


@pytest.mark.parametrize(
    ("locale", "day"), [("en-GB", "2026-06-01"), ("en-US", "2026-01-06"), (None, "2026-01-06")]
)
def test_an_open_typed_date_follows_the_locale(locale, day):
    assert column_of(["2025-04-13", "2025-04-14"]).parse(["01/06/2026"], locale).tolist() == serials(day)
    assert column_of(["4/13/2025", "4/14/2025"]).parse(["01/06/2026"], locale).tolist() == serials(
        "2026-01-06"
    )


def test_typed_months_and_small_numbers():
    year = column_of([date(2025, month, 1).strftime("%b") for month in range(1, 13)])
    assert year.parse(["Jan", "Dec", "5"]).tolist() == [13, 24, 5]
    with pytest.raises(InputError, match="“25” is not a date"):
        column_of(["2025-04-13", "2025-04-14"]).parse(["25"])


def test_a_name_alone_makes_no_months():
    assert column_of(["1950.1", "1951.4", "1950.2"], "Moisture").kind == "number"
    assert column_of(["2019.5", "2020.5", "2021.5"], "Date").kind == "number"


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["9.58", "19.19", "43.03", "1:40.91"], [9.58, 19.19, 43.03, 100.91]),
        (["11 AM", "12 PM", "1 PM"], [39_600, 43_200, 46_800]),
        (["午前11時", "午後1時"], [39_600, 46_800]),
        (["45分", "1時間30分", "2時間15分"], [2700, 5400, 8100]),
    ],
)
def test_times_that_leave_out_a_field(cells, seconds):
    assert column_of(cells).values * 86_400 == pytest.approx(seconds)


def test_a_date_with_its_hour_alone():
    assert column_of(["2024年1月1日6時", "2024年1月1日24時"]).values.tolist() == [45_292.25, 45_293]


def test_month_names_with_a_flag():
    assert column_of(["Jan†", "Feb", "Mar*", "Apr¹"]).values.tolist() == [1, 2, 3, 4]


def test_short_years_before_days_of_one_digit():
    assert column_of(["25/4/8", "25/4/9", "25/4/10"]).values.tolist() == [45_755, 45_756, 45_757]


def test_measurements_just_over_2000_are_no_months():
    assert column_of([f"2000.0{digit}" for digit in range(1, 6)], "Wavenumber").kind == "number"
