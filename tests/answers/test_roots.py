import numpy as np
import pytest

import sixfit


def test_inverse_where_neighbouring_floats_are_far_apart():
    steps = np.arange(14.0)
    found = sixfit.invert(sixfit.fit(2.0**40 + steps, 3 + 2 * steps), [13.7])
    assert found.x[0] - 2.0**40 == pytest.approx(5.35, abs=2.0**-12)


def test_a_line_or_logarithm_is_inverted_however_far_away():
    x = np.arange(1.0, 6)
    assert sixfit.invert(sixfit.fit(x, 2 * x), 1e30).x[0] == pytest.approx(5e29)
    found = sixfit.invert(sixfit.fit(x, np.log(x), "log"), [-300, 300]).x
    assert found == pytest.approx(np.exp([-300, 300]), rel=1e-9, abs=0)
