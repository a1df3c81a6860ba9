import pytest

from game_env.moba.schema import ROLES
from tests.gimmicks import GIMMICKS, win_rate


@pytest.mark.parametrize("hero", ROLES)
@pytest.mark.parametrize("gimmick", GIMMICKS)
def test_a_shallow_strategy_loses_to_the_hard_bot(gimmick, hero):
    assert win_rate(gimmick, hero, games=200) < 0.15
