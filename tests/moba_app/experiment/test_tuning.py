import numpy as np

from moba_app.studies.experiment.tuning import choose_values


def test_arms_share_a_value_unless_one_clearly_needs_another():
    noise = np.array([[[40, -40], [-40, 40]], [[-40, 40], [40, -40]]])
    close, apart = (np.array([[gap, 0], [0, 500]])[..., None] for gap in (20, 200))
    assert choose_values(close + noise) == [1, 1]
    assert choose_values(apart + noise) == [0, 1]
    assert choose_values(close + np.array([0, 1000])) == [0, 1]  # a lucky seed is no noise
