"""Series, categories and seasons through the command, against statsmodels and the calendar."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from sixfit.cli import main

RANDOM = np.random.default_rng(5)
SITES = pd.DataFrame({"site": ["第3工場", "第1工場", "第2工場"] * 8, "staff": RANDOM.integers(3, 15, 24)})
SITES["output"] = np.tile([10, 60, 30], 8) + 12 * SITES.staff + RANDOM.integers(-4, 5, 24)
MONTHS = pd.DataFrame({"day": pd.date_range("2022-04-01", periods=40, freq="MS")})
MONTHS["sales"] = 300 + 2 * np.arange(40) + 500 * (MONTHS.day.dt.month == 2) + RANDOM.integers(-9, 10, 40)
XY = ("--x", "staff", "--y", "output")


@pytest.fixture
def run(tmp_path, capsys):
    def run(table, *options, code=0, text=False):
        file = tmp_path / "table.csv"
        file.write_bytes((table if isinstance(table, str) else table.to_csv(index=False)).encode())
        assert main(["fit", str(file), "--lang", "en", *options, *([] if text else ["--json"])]) == code
        out, error = capsys.readouterr()
        return error if code else out if text else json.loads(out)

    return run


def notice(result, code):
    return next((each for each in result["warnings"] if each["code"] == code), None)


def serials(*days):
    return [float((pd.Timestamp(day) - pd.Timestamp("1899-12-30")).days) for day in days]


def test_each_series_has_the_answers_of_its_own_table(run):
    table = SITES.to_csv(index=False) + "第1工場,20,\n第2工場,,150\n,4,50\n本社,4,60\n"
    questions = ("--predict", "9", "--inverse", "120", "--lead-time", "2", "--exclude", "3")
    result = run(table, *XY, "--by", "site", *questions)
    assert [each["status"] for each in result["series"]] == ["ok", "ok", "ok", "failed"]
    assert notice(result, "unnamed_rows")["rows"] == [28]
    for entry in result["series"][:3]:
        own = run(table, *XY, "--where", f'[site]="{entry["name"]}"', *questions)
        for key in ("n", "predictions", "inverse", "safety_stock"):
            assert entry[key] == own[key]
        assert entry["fit"].items() <= own["fit"].items()
    assert [each["rows"] for each in result["series"][1]["predictions"]] == [[], [26]]


def test_a_series_of_the_one_pass_has_the_json_of_any_other(run):
    plain, asked = (run(SITES, *XY, "--by", "site", *more)["series"][0] for more in ((), ("--predict", "9")))
    assert (plain.keys(), plain["fit"].keys()) == (asked.keys(), asked["fit"].keys())
    for key, value in asked["fit"].items():
        assert np.ravel(plain["fit"][key]).tolist() == pytest.approx(np.ravel(value).tolist())


def test_only_the_series_that_is_opened_gets_the_six_methods(run):
    result = run(SITES, *XY, "--by", "site", "--series", "第1工場")
    assert ["methods" in each for each in result["series"]] == [False, True, False]
    text = run(SITES, *XY, "--by", "site", "--series", "第1工場", text=True)
    assert "really differ" in text
    assert "LINEST" in text
    assert "第3工場, 第1工場 and 第2工場" in run(SITES, *XY, "--by", "site", "--series", "none", code=2)


def test_a_filter_removes_a_series_and_names_written_once_hold_below(run):
    result = run(SITES, *XY, "--by", "site", "--where", '[site]<>"第3工場"')
    assert [each["name"] for each in result["series"]] == ["第1工場", "第2工場"]
    assert not result["warnings"]
    result = run("lot,t,v\nA,1,2\n,2,4.1\n,3,6\nB,1,3\n,2,6.2\n,3,9\n", "--by", "lot")
    assert [(each["name"], each["n"]) for each in result["series"]] == [("A", 3), ("B", 3)]
    assert notice(result, "names_filled_down")


def test_replicates_are_offered_and_a_missing_one_asks_nothing(run):
    table = (
        "濃度,1回目,2回目,3回目\n1,2.1,1.9,2.0\n2,4.2,,3.9\n3,6.1,5.8,n.d.\n4,8.1,8.0,7.7\n5,,,\n,5,5.2,\n"
    )
    cure = notice(run(table), "replicates_offered")["cures"][0]["options"]
    result = run(table, *cure)
    x, y = [1, 1, 1, 2, 2, 3, 3, 4, 4, 4], [2.1, 1.9, 2, 4.2, 3.9, 6.1, 5.8, 8.1, 8, 7.7]
    assert result["fit"]["coefficients"] == pytest.approx(np.polyfit(x, y, 1)[::-1])
    assert [each["rows"] for each in result["predictions"]] == [[6]]
    assert [(each["rows"], each["y"]) for each in result["inverse"]] == [([7], 5.1)]
    assert "3回目" in next(each["reason"] for each in result["skipped"] if each["row"] == 4)
    assert not notice(run("t,ch1,ch2\n1,2,3\n2,4,5\n3,7,9\n"), "replicates_offered")


def test_groups_are_offered_in_place_of_a_season_and_both_cures_work(run):
    result = run(SITES.sort_values("site"), *XY)
    assert not notice(result, "serial")
    each, category = (cure["options"] for cure in notice(result, "split_offered")["cures"])
    assert len(run(SITES, *XY, *each)["series"]) == 3
    assert run(SITES, *category)["categories"][0]["name"] == "site"


def test_a_category_agrees_with_statsmodels_once_its_first_level_is_left_out(run):
    rest = SITES[SITES.site != "第3工場"]
    options = ("--x", "site", "--x", "staff", "--y", "output", "--where", '[site]<>"第3工場"')
    result = run(SITES, *options, "--predict", "第2工場,8")
    model = smf.ols("output ~ site + staff", rest).fit()
    assert result["fit"]["terms"] == ["intercept", "site[第2工場]", "staff"]
    assert result["fit"]["coefficients"] == pytest.approx(model.params.values)
    assert result["categories"][0]["f"] == pytest.approx(anova_lm(model, typ=2).F["site"])
    assert result["predictions"][0]["x"] == ["第2工場", 8]
    assert 'EXACT(TRIM(A3),"第2工場")' in result["fit"]["excel_formula"]
    assert "第1工場 and 第2工場" in run(SITES, *options, "--predict", "第3工場,8", code=2)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--x", "staff", "--x", "id", "--y", "output"), "as an ID does"),
        ((*XY, "--by", "id"), "as an ID does"),
        ((*XY, "--by", "staff"), "is x or y"),
        ((*XY, "--y", "output"), "chosen twice"),
        ((*XY, "--share", "slope"), "only one series"),
        ((*XY, "--category", "site"), "not an x column"),
        ((*XY, "--season", "month"), "need dates"),
        ((*XY, "--ahead", "5000"), "0 to 1,000"),
        (("--x", "site", "--y", "output", "--model", "exp"), "only with the linear model"),
        ((*XY, "--x", "site", "--ahead", "2"), "single x"),
    ],
)
def test_refusals(run, options, said):
    assert said in run(SITES.assign(id=[f"ID-{k}x" for k in range(24)]), *options, code=2)


def test_seasons_are_offered_tested_and_used_for_safety_stock(run):
    plain = run(MONTHS, "--lead-time", "1")
    assert not notice(plain, "outliers")
    result = run(MONTHS, *notice(plain, "month_offered")["cures"][0]["options"], "--lead-time", "1")
    frame = MONTHS.assign(x=serials(*MONTHS.day), m=MONTHS.day.dt.month)
    model = smf.ols("sales ~ x + C(m)", frame).fit()
    assert result["categories"][0]["f"] == pytest.approx(anova_lm(model, typ=2).F["C(m)"])
    assert result["safety_stock"]["forecast_sd"] == pytest.approx(model.scale**0.5)
    for key, formula in (("model", "sales ~ x + C(m)"), ("line", "sales ~ x")):
        misses = frame.sales[-12:] - smf.ols(formula, frame[:-12]).fit().predict(frame[-12:])
        assert result["held_out"][key]["share"] == pytest.approx(misses.abs().sum() / frame.sales[-12:].sum())
    assert "many dates" in run(MONTHS, "--season", "month", "--inverse", "400", code=2)


@pytest.mark.parametrize(
    ("model", "formula"),
    [
        ("poly2", "sales ~ x + I(x**2)"),
        ("power", "np.log(sales) ~ np.log(x + 45000)"),
        ("a*x+b", "sales ~ x"),
    ],
)
def test_seasons_go_with_any_model_that_is_linear_in_its_coefficients(run, model, formula):
    frame = MONTHS.assign(x=np.array(serials(*MONTHS.day)) - 45000, q=MONTHS.day.dt.quarter)
    wanted = (
        smf.ols(f"{formula} + C(q)", frame)
        .fit()
        .predict(pd.DataFrame({"x": [serials("2025-08-01")[0] - 45000], "q": [3]}))
    )
    found = run(MONTHS, "--model", model, "--season", "quarter", "--ahead", "1")["predictions"][0]["y"]
    assert found == pytest.approx(np.exp(wanted[0]) if model == "power" else wanted[0])


def test_a_season_that_the_data_lack_has_no_forecast(run):
    result = run(MONTHS[MONTHS.day.dt.month != 8], "--season", "month", "--ahead", "2")
    assert [each["y"] is None for each in result["predictions"]] == [True, False]
    assert notice(result, "unseen")


@pytest.mark.parametrize(
    "step", ["MS", "ME", "QS", "QE", "YS", "BME", "BMS", "W-FRI", "2W", "4W", "B", "D", "3D"]
)
def test_the_next_periods_step_as_the_data_do(run, step):
    days = pd.date_range("2023-01-01", periods=24, freq=step)
    table = pd.DataFrame({"day": days[:19], "y": np.arange(19) % 5}).drop(index=[] if "4W" in step else [9])
    found = run(table[::-1], "--ahead", "5")["predictions"]
    assert [each["x"][0] for each in found] == serials(*days[19:])


@pytest.mark.parametrize(
    ("x", "wanted"),
    [
        ("2024-11-25 2024-12-25 2025-01-24 2025-02-25", serials("2025-03-25", "2025-04-25")),
        ("2026-03-02 2026-03-04 2026-03-06 2026-03-09", serials("2026-03-11", "2026-03-13")),
        ("0.1 0.2 0.3 0.5", [0.6, 0.7]),
        ("2021 2022 2023 2024", [2025, 2026]),
    ],
)
def test_other_steps(run, x, wanted):
    table = pd.read_csv(io.StringIO("x\n" + x.replace(" ", "\n")), dtype=str).assign(y=[3, 1, 4, 2])
    assert [each["x"][0] for each in run(table, "--ahead", "2")["predictions"]] == wanted


def test_clean_tables_get_no_offer(run):
    for seed in range(25):
        random = np.random.default_rng(seed)
        table = MONTHS.assign(
            sales=np.arange(40) + random.normal(0, 5, 40), who=random.choice(list("ABC"), 40)
        )
        assert not [each for each in run(table)["warnings"] if each["code"].endswith("offered")]


@pytest.mark.parametrize(
    ("spelling", "is_name"),
    [("第{}工場", True), ("第{}倉庫", True), ("{}号機", True), ("第{}週", False), ("第{}回目", False)],
)
def test_names_that_hold_digits_stay_names(run, spelling, is_name):
    table = SITES.assign(site=[spelling.format(k % 3 + 1) for k in range(24)])
    assert ("categories" in run(table, "--x", "site", "--y", "output")) == is_name


def test_series_that_start_in_different_seasons_are_not_compared_silently(run):
    table = pd.concat([MONTHS.assign(item="a"), MONTHS.assign(item="b")])
    assert not notice(run(table, "--by", "item", "--season", "month"), "other_baselines")
    assert notice(run(table[1:], "--by", "item", "--season", "month"), "other_baselines")
    assert "cannot be shared" in run(
        table[1:], "--by", "item", "--season", "month", "--share", "intercept", code=2
    )


def test_chi_square_of_a_shared_fit_is_that_of_all_the_series(run):
    table = SITES.assign(sd=np.arange(24) % 4 + 1)
    found = run(table, *XY, "--by", "site", "--sigma", "sd", "--share", "slope")["series"][0]["fit"]
    model = smf.wls("output ~ site + staff", table, weights=table.sd**-2.0).fit()
    assert (found["chi_square"], found["df"]) == (pytest.approx(model.ssr), model.df_resid)
