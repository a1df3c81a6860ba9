import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game_env.moba.controls.commands import Attack, Cast, Go, Steer, Stop
from game_env.moba.controls.person import Person
from game_env.moba.schema import ROLES
from game_env.moba.setup import load_hero, load_map
from game_env.moba.state import (
    ATTACK,
    CRYSTAL,
    HERO,
    MOVE,
    RECALL,
    SKILL_1,
    SKILL_2,
    SKILL_3,
    SUMMONER,
    WAIT,
)
from tests.duel import BLUE, RED, REST, Duel, move

ROWS = load_map().terrain.split()
OPEN = [
    (x - len(row) + 0.5, y - len(ROWS) / 2 + 0.5)
    for y, row in enumerate(ROWS)
    for x, cell in enumerate(row + row[::-1])
    if cell not in "#TC"
]
JITTER = st.floats(-0.49, 0.49)
PLACES = st.builds(lambda at, x, y: (at[0] + x, at[1] + y), st.sampled_from(OPEN), JITTER, JITTER)


class Hand(Duel):
    def __init__(self, *places, **options):
        super().__init__(*places, delays=(0, 1), **options)
        self.person = Person(self.games)

    def wait(self, decisions=1, red=REST):
        """Returns the buttons that were pressed, all of which must have been legal."""
        buttons = []
        for _ in range(decisions):
            button, x, y, _, _, target = action = self.person.act()
            masks = self.frames[BLUE]["masks"]
            assert masks["button"][button] and masks["move_x"][x] and masks["move_y"][y]
            assert not ATTACK <= button <= SUMMONER or masks["target"][button, target]
            self.play(action, red)
            buttons.append(button)
        return buttons

    def gap(self, place):
        return np.hypot(self.bodies[BLUE]["x"] - place[0], self.bodies[BLUE]["y"] - place[1])


@given(start=PLACES, goal=PLACES)
def test_one_click_finds_the_way_and_stops_there(start, goal):
    hand = Hand(start, (28, 0))
    hand.bodies["health"] = hand.bodies["max_health"] = 1e7  # towers shoot on the way
    hand.person.obey(Go(to=goal))
    hand.wait(int(hand.gap(goal) / 0.48 * 1.2) + 22)
    assert hand.gap(goal) < 0.6 and hand.wait(2) == [WAIT, WAIT]


def test_a_click_on_a_wall_goes_as_near_as_it_can():
    hand = Hand((-10, 0))
    hand.person.obey(Go(to=(-15, -900)))
    assert hand.wait(60)[-1] == WAIT and hand.bodies[BLUE]["y"] < -6


@pytest.mark.parametrize("hero", ROLES)
@given(enemy=st.tuples(*[st.floats(-9, 9)] * 2), cursor=PLACES, start=PLACES, data=st.data())
def test_the_indicator_is_where_the_skill_goes(hero, enemy, cursor, start, data):
    hand = Hand(start, (start[0] + enemy[0] / 3, 0), hero=load_hero(hero))
    hand.heroes[BLUE]["level"], hand.bodies["health"], hand.bodies["max_health"] = 2, 1e7, 1e7
    hand.heroes[BLUE]["kit"] += data.draw(st.booleans())
    hand.refresh()
    button = data.draw(st.sampled_from([SKILL_1, SKILL_2, SKILL_3]))
    aim = hand.person.aim(button, cursor)
    assert hand.person.obey(Cast(button=button, at=cursor)) is None
    assert hand.wait() == [button]
    hand.place(RED, 28, 0)  # so that nothing stops a shot
    assert set(hand.wait(12)) == {WAIT}
    missile = hand.sides[BLUE]["missiles"][0]
    assert hand.gap(aim.landing) < 1e-3
    if missile["button"] == button:
        assert (missile["x"], missile["y"]) == pytest.approx(aim.end, abs=1e-3)


@given(angle=st.floats(0, 2 * np.pi), far=st.floats(1, 30))
def test_a_shot_follows_the_cursor_and_is_exact_on_an_enemy(angle, far):
    way = np.array([np.cos(angle), np.sin(angle)])
    alone, met = Hand((0, 0), (28, 0)), Hand((0, 0), tuple(2 * way))
    for hand, degrees in ((alone, 9.3), (met, 0.1)):
        end = np.array(hand.person.aim(SKILL_1, tuple(far * way)).end)
        assert end @ way / np.hypot(*end) >= np.cos(np.radians(degrees))


def test_presses_within_one_decision_all_happen_and_the_walk_goes_on():
    hand = Hand((-6, 0), (9, 0))
    for command in (
        Go(to=(0, 0)),
        *(Cast(button=b, at=(0, 5)) for b in (SKILL_2, SKILL_1, SUMMONER)),
    ):
        assert hand.person.obey(command) is None
    assert list(dict.fromkeys(hand.wait(25))) == [SKILL_2, SKILL_1, SUMMONER, MOVE, WAIT]
    assert hand.heroes[BLUE]["ready_at"][[SKILL_1, SKILL_2, SUMMONER]].all()
    assert hand.gap((0, 0)) < 0.4


def test_a_press_waits_for_a_stun_or_the_last_of_a_cooldown():
    for part, key, until in (("hero", "ready_at", 12), ("units", "stunned_until", 45)):
        hand = Hand()
        hand.sides[BLUE][part][key][:] = until
        hand.refresh()
        assert hand.person.obey(Cast(button=SKILL_1)) is None
        assert hand.wait(20).count(SKILL_1) == 1 and hand.lost(RED) > 50


def test_a_tap_between_two_decisions_moves_at_once():
    hand = Hand()
    hand.person.obey(Steer(x=0, y=1))
    hand.person.obey(Steer(x=0, y=0))
    assert hand.wait() == [MOVE] and hand.bodies[BLUE]["y"] == pytest.approx(0.48)
    assert hand.wait() == [WAIT]


def test_an_attack_chases_around_a_wall_and_holds_until_it_is_replaced():
    hand = Hand((-6.5, 4), (-2.5, 4), hero=load_hero("warrior"))
    hand.person.obey(Attack(unit=HERO))
    assert hand.wait(30)[-10:] == [ATTACK] * 10 and hand.lost(RED) > 150
    hand.person.obey(Stop())
    assert hand.wait() == [WAIT]


def test_a_chase_does_not_see_through_the_fog():
    hand = Hand((-9, 0), (1, 0))
    hand.person.obey(Attack(unit=HERO))
    hand.place(RED, 20, 0)
    assert hand.wait(40)[-1] == WAIT and hand.gap((1, 0)) < 0.4
    assert hand.person.obey(Attack(unit=HERO)) == "No such enemy in sight"


def test_the_keyboard_alone_farms_and_strikes_on_the_move():
    hand = Hand((-3, 0), (28, 0), minions=True)
    hand.wait(75)
    for _ in range(12):
        hand.person.obey(Attack(unit="farm"))
        hand.wait(6)
    assert hand.scores[BLUE]["last_hit"] >= 2

    hand = Hand((-2, 0), (0, 0))
    hand.person.obey(Steer(x=0, y=1))
    hand.person.obey(Attack(unit=HERO))
    assert hand.wait(5, red=move(0, 0)) == [ATTACK, MOVE, MOVE, MOVE, MOVE] and hand.lost(RED) > 40


def test_what_cannot_be_done_is_refused_with_its_reason():
    hand = Hand()
    obey = hand.person.obey
    assert obey(Cast(button=SKILL_3)) == "Unlocks at level 2"
    assert obey(Cast(button=RECALL)) == "Recall needs health or mana under 60%"
    assert obey(Attack(unit=CRYSTAL)) == "The tower must fall first"
    obey(Cast(button=SKILL_1))
    hand.wait(2)
    assert obey(Cast(button=SKILL_1)) == "Not ready yet"
    hand.heroes[BLUE]["mana"] = 1
    hand.refresh()
    assert obey(Cast(button=SKILL_2)) == "Not enough mana"
    assert obey(Cast(button=RECALL)) is None
    assert hand.wait(30).count(RECALL) == 1 and hand.bodies[BLUE]["x"] < -27
