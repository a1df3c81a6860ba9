import numpy as np
import pytest

from game_env.moba import state as s
from game_env.moba.rules import STRUCTURE_RADIUS
from game_env.moba.schema import ROLES
from game_env.moba.setup import load_hero, load_map
from tests.duel import BLUE, MAGE, RED, REST, Duel, move, use

MARKSMAN, WARRIOR_MAGE, ASSASSIN, WARRIOR = map(load_hero, ROLES[1:])
DUMMY = MAGE.model_copy(update={"health": 5000, "health_regeneration": 0})


def duel_as(hero, gap=4):
    duel = Duel(blue=(-gap / 2, 0), red=(gap / 2, 0), hero=hero, enemy=DUMMY)
    duel.heroes[BLUE]["level"] = 2
    duel.refresh()
    return duel


def cast(duel, button, wait=7, red=REST):
    """At the enemy if the skill can be, and returns whether the enemy was ever held."""
    at_hero = duel.frames[BLUE]["masks"]["target"][button, s.TARGET_HERO]
    duel.play(use(button, s.TARGET_HERO if at_hero else s.TARGET_SELF), red)
    held = False
    for _ in range(wait):
        duel.play(red=red)
        held |= bool(duel.frames[RED]["hero"]["stunned"])
    return held


def gap(duel):
    return float(duel.bodies[RED]["x"] - duel.bodies[BLUE]["x"])


@pytest.mark.parametrize("name", ROLES)
def test_the_combo_pays_only_after_the_mark(name):
    hero, lost = load_hero(name), {}
    for marked in (True, False):
        duel = duel_as(hero)
        cast(duel, s.SKILL_1)
        duel.bodies[RED]["marked_until"] *= marked
        if hero.stance:
            cast(duel, s.SKILL_3, wait=1)
        before = duel.lost(RED)
        held = cast(duel, s.SKILL_2)
        lost[marked] = duel.lost(RED) - before
        assert held == (marked and name != "assassin")
    assert lost[True] > 1.7 * lost[False] > 0


@pytest.mark.parametrize("name", ROLES)
def test_a_sidestep_at_the_wind_up_outplays_the_opener(name):
    duel = duel_as(load_hero(name), gap=6.8)
    duel.play(use(s.SKILL_1))
    while not duel.frames[RED]["enemy_hero"]["casting"]:
        duel.play()
    duel.play(red=move(0, 2), times=8)
    assert duel.lost(RED) == 0
    assert duel.sides[BLUE]["aim"].tolist() == (1, 0, 0)


def test_a_finisher_cast_before_the_mark_lands_is_no_combo():
    duel = duel_as(MAGE, gap=7)
    duel.play(use(s.SKILL_1), times=2)
    assert not cast(duel, s.SKILL_2, wait=9) and duel.frames[RED]["hero"]["marked"]
    assert duel.sides[BLUE]["aim"].tolist() == (2, 2, 2)


@pytest.mark.parametrize("name", ROLES)
def test_no_hero_can_attack_a_structure_from_beyond_its_reach(name):
    lane, reach = load_map(), load_hero(name).attack.range + STRUCTURE_RADIUS
    assert reach < min(lane.tower.reach, lane.crystal.reach)


def test_a_pull_stops_short_and_a_push_throws_back():
    duel = duel_as(WARRIOR)
    cast(duel, s.SKILL_1)
    assert gap(duel) == pytest.approx(1, abs=0.01) and duel.bodies[RED]["vx"] == 0

    duel = duel_as(MARKSMAN)
    cast(duel, s.SKILL_1)
    cast(duel, s.SKILL_2, wait=10)
    assert gap(duel) == pytest.approx(6.5, abs=0.01)


def test_a_wall_stops_a_push():
    duel = duel_as(WARRIOR_MAGE)
    duel.place(BLUE, -10, -1.5)
    duel.place(RED, -10, -3)
    cast(duel, s.SKILL_3)
    assert cast(duel, s.SKILL_1) and -4 < duel.bodies[RED]["y"] < -3.6


def test_a_frenzy_quickens_attacks():
    landed = []
    for frenzied in (True, False):
        duel = duel_as(MARKSMAN)
        duel.play(use(s.SKILL_3, s.TARGET_SELF) if frenzied else REST)
        duel.play(use(s.ATTACK), times=19)
        landed.append(duel.lost(RED))
    assert landed[0] > 1.25 * landed[1] > 0


def test_a_shift_changes_reach_and_skills_but_not_shots_in_flight():
    duel, plain = duel_as(WARRIOR_MAGE, gap=8), duel_as(WARRIOR_MAGE, gap=8)
    cast(plain, s.SKILL_1)
    duel.play(use(s.SKILL_1))
    duel.play()
    cast(duel, s.SKILL_3)
    seen = duel.frames[RED]["enemy_hero"][0]
    assert seen["shifted"] and seen["attack_range"] == round(8 * WARRIOR_MAGE.stance.attack.range)
    assert duel.lost(RED) == plain.lost(RED) > 0 and not duel.can(BLUE, s.SKILL_1)

    duel.bodies[BLUE]["harm"] = 10_000
    duel.play(times=50)
    assert duel.bodies[BLUE]["alive"] and not duel.frames[BLUE]["hero"]["shifted"]


def test_a_veil_hides_until_it_ends_or_its_wearer_is_close_or_strikes():
    def seen_after(*actions, gap=5):
        duel = duel_as(ASSASSIN, gap)
        cast(duel, s.SKILL_3, wait=1)
        for action in actions:
            duel.play(action)
        assert duel.can(RED, s.ATTACK) == bool(duel.frames[RED]["enemy_hero"]["present"])
        return duel.can(RED, s.ATTACK)

    assert not seen_after(*[REST] * 16)
    assert seen_after(*[REST] * 20) and seen_after(gap=2) and seen_after(use(s.SKILL_1), REST)


def test_the_assassins_combo_is_ready_again_and_cuts_the_wounded_deeper():
    dealt = []
    for missing in (0, 1000):
        duel = duel_as(ASSASSIN)
        cast(duel, s.SKILL_1)
        duel.bodies[RED]["health"] -= missing
        before = duel.lost(RED)
        cast(duel, s.SKILL_2)
        dealt.append(duel.lost(RED) - before)
        assert duel.can(BLUE, s.SKILL_2) and gap(duel) < 0.5
        cast(duel, s.SKILL_2)
        assert not duel.can(BLUE, s.SKILL_2)
    assert dealt[1] - dealt[0] == pytest.approx(150, abs=0.1)


def test_the_warrior_heals_from_heroes_and_not_from_structures():
    healed = []
    for target in (s.TARGET_HERO, s.TARGET_STRUCTURES):
        duel = duel_as(WARRIOR.model_copy(update={"health_regeneration": 0}))
        duel.place(BLUE, 11, 2)
        duel.place(RED, 10, 1)
        duel.sides[RED]["units"]["damage"][s.TOWER] = 0
        duel.bodies[BLUE]["health"] -= 300
        duel.play(use(s.ATTACK, target), times=20)
        healed.append(300 - duel.lost(BLUE))
    assert healed == pytest.approx([35, 0])


def test_a_reward_function_sees_each_terms_gain():
    steps = []

    def pay(step):
        steps.append(step)
        return step.gains["kill"] * 7 + step.rewards * 0

    duel = Duel(reward_function=pay)
    duel.bodies[RED]["health"] = 1
    assert duel.play(use(s.ATTACK), times=6) == 7
    assert np.sum([step.gains["death"] for step in steps], axis=0).tolist() == [[0, 1]]
    assert sum(step.gains["gold"][0, BLUE] for step in steps) == duel.scores["gold"][BLUE]
    assert sum(step.rewards[0, BLUE] for step in steps) > 2
