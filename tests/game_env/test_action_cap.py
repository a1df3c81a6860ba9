import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from game_env.moba.game import MobaGames
from game_env.moba.setup import load_setup
from game_env.moba.state import BURST, DECISIONS_PER_MINUTE, HERO
from game_env.players import RandomPlayer
from moba_core.rollout import opaque
from tests.duel import BLUE, RED, Duel, move


@pytest.mark.parametrize("delay", [0, 1])
def test_no_minute_has_more_changes_of_order_than_the_cap(delay):
    caps, every = np.array([[10, 0], [60, 200]]), np.arange(2)
    games = MobaGames(2, load_setup(), delays=delay, action_caps=caps)
    games.reset(every, every)
    player, orders, able = RandomPlayer(games.spec, every), [], []
    for _ in range(2 * DECISIONS_PER_MINUTE):
        able.append(games.frames["can_act"] | games.state["sides"]["held"])
        games.step(player.act(games.frames.ravel(), every).reshape(2, 2, -1))
        orders.append(opaque(games.state["sides"]["pending" if delay else "order"].copy()))
    # A recall clears its own order, and the dead can only wait.
    buttons = np.array(orders).view(np.int8).reshape(-1, 2, 2, 6)[..., 0]
    changes = (np.array(orders[1:]) != orders[:-1]) & able[1:] & (buttons[1:] > 0)
    most = sliding_window_view(changes, DECISIONS_PER_MINUTE, axis=0).sum(-1).max(0)
    assert (most <= caps)[caps > 0].all() and (most > caps / 3).all() and most[0, 1] > 200


def test_holding_an_order_is_free_and_a_side_without_actions_keeps_its_last():
    duel = Duel(blue=(-8, 0), red=(8, 0), action_caps=(10, 0), delays=0)
    duel.play(move(1, 0), times=10)
    assert duel.frames[BLUE]["can_act"]
    for y in (1, -1)[: BURST - 1]:
        duel.play(move(-1, y))
    assert not duel.frames[BLUE]["can_act"] and duel.frames[RED]["can_act"]
    before = float(duel.sides["units"][BLUE, HERO]["x"])
    duel.play(move(1, 0), times=3)
    assert duel.sides["units"][BLUE, HERO]["x"] < before - 0.5
