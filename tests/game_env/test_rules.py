import numpy as np
import pytest

from game_env.moba import state as s
from game_env.moba.schema import Ability
from moba_core.errors import UserError
from moba_core.settings import RewardWeights
from tests.duel import BLUE, MAGE, RED, REST, Duel, move, use

SPARK, KINDLING = MAGE.attack.on_hit[0].amount, MAGE.passive.on_hit[0].amount


def only(**weights):
    return RewardWeights(**dict.fromkeys(RewardWeights.model_fields, 0) | weights)


@pytest.mark.parametrize("delay", [0, 1])
def test_an_action_takes_effect_after_the_reaction_delay(delay):
    duel = Duel(delays=delay)
    duel.play(move(2, 0))
    assert (duel.bodies[BLUE]["x"] > -2) == (delay == 0)
    assert duel.frames[BLUE]["state"]["pending"][s.MOVE] == delay
    duel.play()
    assert duel.bodies[BLUE]["x"] == pytest.approx(-2 + MAGE.speed * 4 / 30)


def test_walls_block_and_are_masked():
    duel = Duel(blue=(-12, -3))
    duel.play(move(0, -2), times=20)
    assert -4.2 < duel.bodies[BLUE]["y"] < -3.7
    assert duel.frames[BLUE]["masks"]["move_y"].tolist() == [0, 0, 1, 1, 1]


def test_cooldown_mana_and_level_are_masked():
    duel = Duel()
    assert duel.can(BLUE, s.SKILL_1) and not duel.can(BLUE, s.SKILL_3)
    duel.play(use(s.SKILL_1))
    for _ in range(20):
        assert not duel.can(BLUE, s.SKILL_1)
        duel.play()
    duel.play(times=3)
    assert duel.can(BLUE, s.SKILL_1)
    duel.heroes[BLUE]["mana"], duel.heroes[BLUE]["level"] = 55, 2
    duel.refresh()
    assert duel.can(BLUE, s.SKILL_3) and not duel.can(BLUE, s.SKILL_2)


def test_the_target_mask_depends_on_the_button():
    duel = Duel(blue=(8, 0), red=(10, 0))
    targets = duel.frames[BLUE]["masks"]["target"]
    assert np.flatnonzero(targets[s.ATTACK]).tolist() == [s.TARGET_HERO, s.TARGET_STRUCTURES]
    assert np.flatnonzero(targets[s.SKILL_1]).tolist() == [s.TARGET_SELF, s.TARGET_HERO]
    assert np.flatnonzero(targets[s.SUMMONER]).tolist() == [s.TARGET_SELF]


def test_an_action_that_has_become_illegal_does_nothing():
    duel = Duel()
    duel.play(use(s.SKILL_1))
    duel.place(RED, 25, 0)
    duel.play(times=3)
    assert duel.heroes[BLUE]["mana"] == MAGE.mana and duel.can(BLUE, s.SKILL_1)


@pytest.mark.parametrize(("reply", "hit"), [(REST, True), (move(0, 2), False)])
def test_the_aimed_skill_can_be_dodged_after_it_is_seen(reply, hit):
    duel = Duel(blue=(-4, 0), red=(4, 0))
    duel.play(use(s.SKILL_1))
    while not duel.frames[RED]["threats"][0]["present"]:
        duel.play()
    assert duel.frames[RED]["threats"][0]["on_course"]
    threat, shot = duel.frames[RED]["threats"][0], duel.frames[BLUE]["shots"][0]
    assert shot["on_course"] and (shot["dx"], shot["vx"]) == (-threat["dx"], -threat["vx"])
    assert not duel.frames[BLUE]["threats"]["present"].any()
    duel.play(red=reply, times=6)
    assert (duel.lost(RED) > 0) == hit


def test_a_stunned_hero_can_only_wait():
    duel = Duel()
    for button in (s.SKILL_1, s.SKILL_2):
        duel.play(use(button))
        duel.play(times=8)
    assert not duel.frames[RED]["can_act"]
    assert np.flatnonzero(duel.frames[RED]["masks"]["button"]).tolist() == [s.WAIT]


def test_a_slow_shortens_steps():
    duel = Duel()
    duel.play(use(s.SKILL_1))
    duel.play(red=move(2, 0), times=7)
    assert duel.bodies[RED]["vx"] == pytest.approx(-0.6 * MAGE.speed / 30)


def test_the_dash_moves_and_its_shield_absorbs():
    duel = Duel(blue=(-4, 0))
    duel.heroes[BLUE]["level"] = 2
    duel.refresh()
    duel.play(use(s.SKILL_3, s.TARGET_SELF, x=3))
    duel.play(times=3)
    assert duel.bodies[BLUE]["x"] == pytest.approx(-0.4, abs=0.01)
    duel.play(red=use(s.ATTACK))
    duel.play(times=4)
    assert duel.lost(BLUE) == 0 and duel.heroes[BLUE]["shield"] == pytest.approx(82 - SPARK)


def test_every_fourth_attack_fires_the_passive():
    duel, blows = Duel(), []
    for _ in range(34):
        before = duel.lost(RED)
        duel.play(use(s.ATTACK))
        blows.append(round(duel.lost(RED) - before))
    assert [blow for blow in blows if blow > 0] == [SPARK] * 3 + [SPARK + KINDLING, SPARK]


def test_the_summoner_spell_heals():
    duel = Duel()
    duel.bodies[BLUE]["health"] -= 300
    duel.play(use(s.SUMMONER, s.TARGET_SELF), times=2)
    assert duel.lost(BLUE) == pytest.approx(150, abs=2)


def test_other_heroes_need_only_data():
    melee = MAGE.attack.model_copy(update={"projectile": None, "range": 1.0})
    lance = Ability(
        name="Lance",
        cooldown=3,
        range=9,
        projectile={"speed": 20, "radius": 2, "pierces": True},
        on_hit=[{"effect": "damage", "amount": 10}],
    )
    hero = MAGE.model_copy(update={"attack": melee, "skills": (lance, *MAGE.skills[1:])})
    duel = Duel(blue=(-1, 0), hero=hero)
    duel.play(use(s.ATTACK), times=8)
    assert duel.bodies[BLUE]["x"] > 0.4 and duel.lost(RED) == pytest.approx(SPARK, abs=2)

    duel = Duel(blue=(-4, 0), red=(28, 0), hero=hero, minions=True)
    duel.play(times=44)
    duel.play(use(s.SKILL_1, s.TARGET_SELF, x=3))
    duel.play(times=5)
    assert (duel.sides[RED]["units"]["struck_by_hero_at"] > 0).sum() >= 2


def test_a_tower_prefers_minions_but_punishes_an_attack_on_a_hero():
    duel = Duel(blue=(-28, 0), red=(28, 0), minions=True)
    duel.play()
    duel.sides[BLUE]["units"]["x"][s.FIRST_MINION :] = 9
    duel.place(BLUE, 11, 0)
    duel.place(RED, 14, 0)
    tower = duel.sides[RED]["units"][s.TOWER]
    duel.play(times=3)
    assert tower["target"] >= s.FIRST_MINION and duel.lost(BLUE) == 0
    duel.play(use(s.ATTACK), times=9)
    assert tower["target"] == s.HERO and duel.lost(BLUE) > 100


def test_only_a_last_hit_gives_a_minions_gold():
    results = []
    for attack in (True, False):
        duel = Duel(blue=(-3, 0), red=(28, 0), minions=True, reward=only(last_hit=1))
        duel.play(times=45)
        duel.sides[RED]["units"]["health"][s.FIRST_MINION :] = 1
        duel.sides[BLUE]["units"]["attack_at"] = duel.games.state["tick"] + 40
        duel.refresh()
        reward = duel.play(use(s.ATTACK, s.TARGET_MINIONS) if attack else REST, times=6)
        reward += duel.play(times=40)
        results.append((reward, duel.scores["gold"][BLUE] - duel.scores["gold"][RED]))
        assert duel.scores["experience"][BLUE] == 96 and duel.heroes[BLUE]["level"] == 2
    assert results[0] in [(1, pytest.approx(gold)) for gold in (16, 20)] and results[1] == (0, 0)


def test_gold_buys_items_in_order():
    duel = Duel()
    duel.heroes[BLUE]["gold"] = 330
    duel.play()
    hero = duel.heroes[BLUE]
    assert (hero["items"], hero["power"], int(hero["gold"])) == (2, 18, 10)


def test_waves_grow_bring_siege_and_favour_the_richer_side():
    duel, melee, kinds = Duel(blue=(-28, 0), red=(28, 0), minions=True), [], []
    for wave in range(4):
        duel.scores["gold"][BLUE] += 200 * (wave == 3)
        duel.sides["units"]["alive"][:, s.FIRST_MINION :] = False
        duel.games.state["tick"] = wave * 15 * 30
        duel.play()
        units = duel.sides["units"][:, s.FIRST_MINION :]
        melee.append(units["max_health"][:, 0].tolist())
        kinds.append(s.SIEGE in units[RED]["kind"][units[RED]["alive"]])
    assert melee[0][RED] < melee[1][RED] == melee[1][BLUE] < melee[3][RED] < melee[3][BLUE]
    assert kinds == [False, False, True, False]


def test_death_costs_a_growing_wait_and_pays_the_papers_terms():
    waits = []
    for minute in (0, 3):
        duel = Duel(reward=only(death=-1, kill=-0.5, gold=0.008, experience=0.008))
        duel.games.state["tick"] = minute * 1800
        duel.bodies[RED]["health"] = 1
        assert duel.play(use(s.ATTACK), times=6) == pytest.approx(1 - 0.5 + 0.008 * (140 + 90))
        waits.append(0)
        while not duel.frames[RED]["can_act"]:
            duel.play()
            waits[-1] += 1
        assert duel.bodies[RED]["x"] > 28 and duel.lost(RED) == 0
    assert 30 < waits[0] < waits[1] - 70


def test_respawning_does_not_pay_back_the_lost_health():
    duel = Duel(reward=only(health=2))
    duel.bodies[RED]["health"] = 35
    assert duel.play(use(s.ATTACK), times=60) == pytest.approx(2 * 35 / MAGE.health, abs=0.01)
    assert duel.bodies[RED]["alive"]


@pytest.mark.parametrize(("red", "home"), [(REST, True), (use(s.ATTACK), False)])
def test_recall_takes_a_hero_home_unless_it_is_hurt(red, home):
    duel = Duel()
    assert not duel.can(BLUE, s.RECALL)
    duel.heroes[BLUE]["mana"] = 100
    duel.refresh()
    duel.play(use(s.RECALL))
    duel.play(move(2, 0), times=3)
    assert duel.bodies[BLUE]["x"] == -2 and not duel.frames[BLUE]["can_act"]
    duel.play(red=red, times=27)
    assert duel.frames[BLUE]["can_act"]
    assert (duel.bodies[BLUE]["x"] < -28) == home


def test_the_fountain_and_the_pickup_restore():
    duel = Duel(blue=(-28, 0), red=(0, 6.5))
    duel.bodies["health"] = 100
    duel.games.state["pickup_at"] = 0
    duel.play(times=30)
    assert duel.lost(BLUE) == 0
    assert duel.bodies[RED]["health"] == pytest.approx(100 + (0.22 + 0.016) * MAGE.health, abs=2)


def test_the_crystal_is_safe_until_the_tower_falls_and_then_decides_the_game():
    duel = Duel(blue=(20, -1), red=(-3, 0), reward=only(win=1))
    tower, crystal = duel.sides[RED]["units"][s.TOWER], duel.sides[RED]["units"][s.CRYSTAL]
    crystal["health"] = 1
    duel.play(use(s.ATTACK, s.TARGET_STRUCTURES + 1), times=8)
    assert crystal["alive"]
    tower["alive"] = False
    duel.refresh()
    assert duel.play(use(s.ATTACK, s.TARGET_STRUCTURES + 1), times=12) == 1
    assert duel.games.finished[0] and duel.games.outcomes[0].tolist() == [1, -1]


def test_a_bush_hides_a_hero_until_it_attacks():
    duel = Duel(blue=(0, -2), red=(0, -6))
    assert not duel.frames[BLUE]["enemy_hero"]["present"] and not duel.can(BLUE, s.ATTACK)
    duel.play(red=use(s.ATTACK), times=2)
    assert duel.frames[BLUE]["enemy_hero"]["present"]


@pytest.mark.parametrize(
    "bad", [(8, 0, 0, 0, 0, 0), (0, 0, 0, 0, 0, -1), (0.5,) * 6, (0,) * 6 + (0,)]
)
def test_a_malformed_action_is_refused(bad):
    duel = Duel()
    with pytest.raises(UserError):
        duel.play(bad, bad)
    assert duel.games.state["tick"][0] == 0
