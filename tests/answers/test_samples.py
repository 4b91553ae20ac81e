import numpy as np
import pytest
from commanding import codes, csv
from scipy import stats

import sixfit

CONC, ABS = [0, 5, 10, 20], [0.007, 0.205, 0.4, 0.819]
LINE = stats.linregress(CONC, ABS)
XY = ("--x", "Conc", "--y", "Abs")
ENZYME = csv("S,v", [0.02, 0.06, 0.11, 0.22, 0.56, 1.1], [42, 93, 121, 156, 186, 199])


def x_of(y):
    return (np.asarray(y) - LINE.intercept) / LINE.slope


def plate(header, standards, unknowns, readings=(0.15, 0.16, 0.33, 0.34)):
    labels = [*standards.split("|"), *unknowns.split("|")]
    return csv(f"{header},Conc,Abs", labels, [*CONC, *[""] * len(readings)], [*ABS, *readings])


@pytest.mark.parametrize(
    ("header", "standards", "unknowns", "expected"),
    [
        ("Type", "S1|S2|S3|S4", "Patient|Patient|Patient|Patient", [1, 1, 1, 1]),
        ("Matrix", "|||", "serum|serum|urine|urine", [1, 1, 1, 1]),
        ("Note", "|||", "run 2|run 2|run 3|run 3", [1, 1, 1, 1]),
        ("備考", "|||", "再測定|再測定|溶血|溶血", [1, 1, 1, 1]),
        ("Medium", "water|water|water|water", "soil|soil|leaf|leaf", [1, 1, 1, 1]),
        ("Sample", "S1|S2|S3|S4", "River|River|Lake|Lake", [2, 2]),
        ("Well,Sample", "A1,S1|A2,S2|A3,S3|A4,S4", "B1,U1|B2,U1|B3,U2|B4,U2", [2, 2]),
        ("ウェル,検体名", "A1,S1|A2,S2|A3,S3|A4,S4", "B1,甲|B2,甲|B3,乙|B4,乙", [2, 2]),
        ("Sample,Rep", "S1,a|S2,a|S3,a|S4,a", "U1,a|U1,b|U2,a|U2,b", [2, 2]),
        ("Sample,Note", "S1,|S2,|S3,|S4,", "U1,|U1,bubble|U2,|U2,", [2, 2]),
        ("Sample,Matrix", "S1,|S2,|S3,|S4,", "U1,serum|U1,urine|U2,serum|U2,serum", [1, 1, 2]),
        ("Name,Visit", "S1,|S2,|S3,|S4,", "P1,pre|P1,post|P2,pre|P2,post", [1, 1, 1, 1]),
        ("Name,Day", "S1,|S2,|S3,|S4,", "P1,0|P1,7|P2,0|P2,0", [1, 1, 2]),
        ("Type,ID", "Std,|Std,|Std,|Std,", "Unk,7|Unk,7|Unk,8|Unk,9", [2, 1, 1]),
    ],
)
def test_only_rows_that_are_plainly_one_sample_are_averaged(fit_json, header, standards, unknowns, expected):
    found = fit_json(plate(header, standards, unknowns), *XY)["inverse"]
    assert [each["readings"] for each in found] == expected


def test_replicates_show_each_reading_and_their_cv(fit_json):
    result = fit_json(
        plate("Sample", "S1|S2|S3|S4", "U1|U1|U2|U2", (0.15, 0.16, 0.3, 0.6)), *XY, "--readings", 2
    )
    close, apart = result["inverse"]
    assert (result["sample_column"], close["readings"]) == ("Sample", 2)
    assert [each["x"] for each in close["each"]] == pytest.approx(x_of([0.15, 0.16]))
    assert close["cv"] == pytest.approx(100 * stats.variation(x_of([0.15, 0.16]), ddof=1))
    assert (close["marks"], apart["marks"], codes(result)) == ([], ["disagree"], ["replicates_disagree"])


def test_a_word_over_readings_far_apart_is_a_class_until_the_user_says_otherwise(fit_json):
    table = plate("Sample", "S1|S2|S3|S4", "Horse|Horse|Horse", (0.15, 0.7, 0.33))
    result = fit_json(table, *XY)
    assert [each["x"] for each in result["inverse"]] == pytest.approx(x_of([0.15, 0.7, 0.33]))
    (cure,) = result["warnings"][0]["cures"]
    assert [each["readings"] for each in fit_json(table, *XY, *cure["options"])["inverse"]] == [3]
    assert len(fit_json(plate("Sample", "S1|S2|S3|S4", "A|A|B|B"), *XY, "--sample=")["inverse"]) == 4


@pytest.mark.parametrize(
    ("line", "name", "x"),
    [
        (r"A\t0.30\t0.32", "A", x_of(0.31)),
        (r"0.30\t0.32", "#1", x_of(0.31)),
        (r"101\t0.30", "101", x_of(0.3)),
        (r"'1.5\t0.30", "1.5", x_of(0.3)),
        (r"P1\tpre\t0.30\t×10", "P1 pre", 10 * x_of(0.3)),
    ],
)
def test_no_typed_reading_is_lost(fit_json, line, name, x):
    (found,) = fit_json(csv("Conc,Abs", CONC, ABS), "--inverse", line)["inverse"]
    assert (found["name"], found["x"]) == (name, pytest.approx(x))


@pytest.mark.parametrize(
    "factors", [("10", "20"), ("1:10", "1:20"), ("10x", "×20"), ("10倍", "20倍"), ("1/10", "1/20")]
)
def test_dilutions_are_undone_before_the_mean(fit_json, factors):
    table = plate("Sample,Dil", "S1,|S2,|S3,|S4,", "U1,{}|U1,{}".format(*factors), (0.72, 0.37))
    (found,) = fit_json(table, "--dilution", "Dil")["inverse"]
    x, shares = x_of([0.72, 0.37]), np.array([5, 10]) / LINE.slope
    design = np.c_[np.ones(4), CONC]
    gradient, variance = (
        np.array([shares.sum(), shares @ x]),
        np.sum((x_of(ABS) - CONC) ** 2) * LINE.slope**2 / 2,
    )
    error = np.sqrt(variance * (gradient @ np.linalg.inv(design.T @ design) @ gradient + shares @ shares))
    assert found["interval"] == pytest.approx(x @ [5, 10] + np.array([-1, 1]) * stats.t.ppf(0.975, 2) * error)
    unused = fit_json(table)
    assert (len(unused["inverse"]), "dilution_unused" in codes(unused)) == (2, True)


def test_a_dilution_that_is_no_factor_is_refused_by_row(fit_json):
    table = plate("Sample,Dil", "S1,|S2,|S3,|S4,", "U1,10|U1,some", (0.72, 0.37))
    assert "Row 7 of “Dil” holds “some”" in fit_json(table, *XY, "--dilution", "Dil", code=2)


@pytest.mark.parametrize("model", ["Vmax*x/(Km+x)", "a*x*(b+x)^-1", "a-b/(x+c)^2"])
def test_a_reading_above_the_plateau_has_no_x(fit_json, model):
    (found,) = fit_json(ENZYME, "--model", model, "--inverse", 300)["inverse"]
    assert (found["x"], found["marks"]) == (None, ["above_range", "not_reached"])


def test_an_interval_stops_where_the_curve_does():
    x = np.repeat([0, 1, 3, 10, 30, 100, 300], 2)
    y = 2 - 2 / (1 + (x / 20) ** 1.1) + np.random.default_rng(0).normal(0, 0.03, 14)
    fit = sixfit.fit(x, y, "d+(a-d)/(1+(x/c)^b)")
    found = sixfit.invert(fit, sixfit.predict(fit, [0.5]).y)
    assert (found.interval[0][0], found.interval[1][0] > 1) == (0, True)


def test_a_dilution_only_multiplies_the_x_of_the_mean_reading(fit_json):
    x, y = [0.02, 0.06, 0.11, 0.22, 0.56, 1.1, "", "", ""], [42, 93, 121, 156, 186, 199, 150, 170, 100]
    table = csv("Sample,Dil,S,v", ["Std"] * 6 + ["U1"] * 3, [""] * 6 + [10, 10, 30], x, y)
    options = ("--x", "S", "--y", "v", "--model", "Vmax*x/(Km+x)")
    result = fit_json(table, *options, "--dilution", "Dil")
    top, half = result["fit"]["coefficients"]
    at_10, at_30 = (half * y / (top - y) for y in (160, 100))
    assert result["inverse"][0]["x"] == pytest.approx((2 * 10 * at_10 + 30 * at_30) / 3)
    plain, diluted = (
        fit_json(table, *options, "--exclude", 10, *more)["inverse"][0]
        for more in ((), ("--dilution", "Dil"))
    )
    assert np.r_[diluted["x"], diluted["interval"]] == pytest.approx(
        10 * np.r_[plain["x"], plain["interval"]]
    )


@pytest.mark.parametrize(
    ("header", "marks"),
    [
        ("Conc", True),
        ("Pb (µg/L)", True),
        ("濃度", True),
        ("workers", False),
        ("mm", False),
        ("Dose (nM)", False),
    ],
)
def test_a_calibration_marks_what_is_below_the_loq_unasked(fit_json, header, marks):
    (found,) = fit_json(csv(f"{header},Abs", CONC, ABS), "--inverse", 0.02)["inverse"]
    assert found["marks"] == (["below_loq"] if marks else [])


def test_a_qc_below_the_loq_is_remarked_and_a_point_may_have_a_name(fit_json):
    typed = ("--qc", r"1\t0.043", "--qc", "10 0.41", "--predict", r"P 1\t7")
    result = fit_json(csv("Conc,Abs", CONC, ABS), *typed)
    assert [level["mean"] for level in result["controls"]] == pytest.approx(x_of([0.043, 0.41]))
    assert [level["below_loq"] for level in result["controls"]] == [True, False]
    assert (codes(result), result["predictions"][0]["name"]) == (["controls_below_loq"], "P 1")
    assert "not such a pair" in fit_json(csv("Conc,Abs", CONC, ABS), "--qc", "1", code=2)


@pytest.mark.parametrize(
    ("readings", "counted", "marks"),
    [
        ((1.9, 0.41), [False, True], ["partly_read"]),  # the detector is saturated
        ((0.6, 0.02), [True, False], ["partly_read"]),  # noise, times ten
        ((0.8, 0.09), [True, True], []),
        ((9.5, 0.95), [True, True], ["above_range"]),
    ],
)
def test_a_dilution_out_of_range_does_not_spoil_one_in_range(fit_json, readings, counted, marks):
    table = plate("Sample,Dil", "S1,|S2,|S3,|S4,", "U1,1|U1,10", readings)
    (found,) = fit_json(table, "--dilution", "Dil")["inverse"]
    assert found["x"] == pytest.approx((x_of(readings) * [1, 10])[counted].mean())
    assert ([each["counted"] for each in found["each"]], found["marks"]) == (counted, marks)
