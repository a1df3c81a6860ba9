"""A bot's priorities: survive, dodge, fight, farm, push, and stand in the right place."""

import numpy as np

from game_env.compiled import Record, rule, uniform
from game_env.moba import spec
from game_env.moba.bots.casting import cast_at_hero, cast_at_minions, cast_on_self, dash, order
from game_env.moba.bots.fighting import break_away, change_stance, press, wants_brawl
from game_env.moba.bots.footwork import danger, walk
from game_env.moba.bots.senses import (
    attack_ready,
    cells,
    enemy_guard,
    guard_is_busy,
    health_lead,
    health_points,
    is_melee,
    is_needed_at_home,
    minions_within,
    own_guard,
    place,
    share,
)
from game_env.moba.effects import total_damage
from game_env.moba.movement import length
from game_env.moba.state import (
    ATTACK,
    CRYSTAL,
    HERO,
    MOVE,
    RECALL,
    TARGET_HERO,
    TARGET_MINIONS,
    TARGET_STRUCTURES,
    TOWER,
    WAIT,
)
from game_env.moba.tables import HEAL

WALK_DURING_RECALL = 11.0  # cells


@rule
def _enemy_nearly_dead(frame: Record, mind: Record, style: Record, kit: Record) -> bool:
    blow = total_damage(kit.abilities[ATTACK].on_hit, mind)
    enemy = frame.enemy_hero[0]
    low = health_points(enemy) < style.finish_blows * blow
    return enemy.present != 0 and low and health_lead(frame) > 0


@rule
def _update_mind(frame: Record, mind: Record, style: Record, rules: Record, kit: Record) -> None:
    me = frame.hero[0]
    mind.level, mind.power = me.level, 0
    for index in range(me.items):
        mind.power += kit.items[index].power
    mind.dodging = frame.threats[0].present and uniform(mind) < style.dodging
    if mind.strafe == 0 or uniform(mind) < 0.12:
        mind.strafe = 1 if uniform(mind) < 0.5 else -1
    enemy = frame.enemy_hero[0]
    turn = length(enemy.vx - mind.enemy_vx, enemy.vy - mind.enemy_vy)
    mind.steady = mind.steady + 1 if turn < 0.5 * length(enemy.vx, enemy.vy) else 0
    mind.enemy_vx, mind.enemy_vy = enemy.vx, enemy.vy
    mind.enemy_reach = max(mind.enemy_reach, cells(enemy.attack_range))
    health, at_home = share(me.health), place(me)[0] < rules.kinds[CRYSTAL].x + 3
    enemy_gone = frame.state.enemy_respawn > 15
    winning = enemy.present and health_lead(frame) > 0.1
    last_stand = own_guard(frame).crystal != 0 and own_guard(frame).minions_near > 0
    if health < style.retreat_health * (0.5 if enemy_gone or winning else 1):
        mind.going_home = True
    elif health > (0.9 if at_home and not last_stand else style.retreat_health + 0.2):
        mind.going_home = False
    mind.brawling = not mind.going_home and wants_brawl(frame, style, rules)


@rule
def _dodge(action: np.ndarray, frame: Record, mind: Record, kit: Record) -> bool:
    """Dash from what it cannot walk out of: a combo's finisher, or anything while mana is spare."""
    me = frame.hero[0]
    if not (mind.dodging and (me.marked or share(me.mana) > mind.style.dodge_mana)):
        return False
    step = kit.speed * (0.65 if me.slowed else 1.0)
    sidesteps = min(danger(frame, kit, 0.0, step), danger(frame, kit, 0.0, -step))
    if min(sidesteps, danger(frame, kit, -step, 0.0), danger(frame, kit, 0.0, 0.0)) == 0:
        return False
    up, down = danger(frame, kit, -step, -3 * step), danger(frame, kit, -step, 3 * step)
    side = np.sign(up - down) if up != down else -np.sign(place(me)[1] + 0.1)
    return dash(action, frame, kit, -0.6, side)


@rule
def _use_helpful_skill(
    action: np.ndarray, frame: Record, mind: Record, rules: Record, kit: Record
) -> bool:
    enemy = frame.enemy_hero[0]
    if change_stance(action, frame, mind, rules):
        return True
    if press(action, frame, mind, kit):
        return True
    cornered = enemy.present and is_melee(enemy) and cells(enemy.distance) < mind.style.escape_gap
    return (
        cornered and not mind.brawling and mind.style.kites != 0 and break_away(action, frame, kit)
    )


@rule
def _enemy_could_break_recall(frame: Record, mind: Record, rules: Record) -> bool:
    """Whether the enemy hero could walk up and hit a hero who stood here to recall."""
    state, enemy, x = frame.state, frame.enemy_hero[0], place(frame.hero[0])[0]
    if enemy.present and cells(enemy.distance) < 9.5:
        return True
    near = state.last_seen_x / spec.PER_MAP_CELL - x < mind.enemy_reach + WALK_DURING_RECALL
    about = state.enemy_respawn == 0 and state.last_seen_ago < 30
    return near and about and x > rules.kinds[TOWER].x - 1


@rule
def _flee(action: np.ndarray, frame: Record, mind: Record, rules: Record, kit: Record) -> bool:
    """Dash from a chaser or recall in safety. False means: walk."""
    me, enemy = frame.hero[0], frame.enemy_hero[0]
    if enemy.present and cells(enemy.distance) < 6 and mind.style.kites:
        return break_away(action, frame, kit)
    hunted = _enemy_could_break_recall(frame, mind, rules) or minions_within(frame, 5.5)
    if hunted or cells(me.guard_margin) < 1 or place(me)[0] < rules.kinds[TOWER].x - 3:
        return False
    action[0] = RECALL
    return frame.masks.button[RECALL] != 0


@rule
def _attack_hero(action: np.ndarray, frame: Record, style: Record, all_in: bool) -> bool:
    enemy, lead = frame.enemy_hero[0], health_lead(frame)
    if not enemy.present:
        return False
    fair = lead > style.trade_lead and minions_within(frame, 5.0) <= style.trade_minions
    exposed = cells(frame.hero[0].guard_margin) > 1.5
    chasing = (
        exposed and not is_needed_at_home(frame) and (lead > style.chase_lead or enemy.stunned > 2)
    )
    wanted = all_in or chasing or (fair and enemy.in_reach != 0)
    return wanted and order(action, frame, ATTACK, TARGET_HERO)


@rule
def _weakest_minion(frame: Record, style: Record, last_hit: bool) -> int:
    """The minion to finish, or else the one to wear down; -1 if there is none."""
    best, fewest = -1, 1e9
    reach = cells(frame.hero[0].attack_range) + style.farm_reach
    for index in range(len(frame.enemy_minions)):
        minion = frame.enemy_minions[index]
        blows = minion.blows / spec.PER_BLOW
        if not minion.present or cells(minion.distance) > reach:
            continue
        if not style.last_hits:
            return -1 if last_hit else index
        wanted = blows <= style.last_hit_blows if last_hit else blows > style.hold_blows
        if not (last_hit or minion.in_reach):
            wanted = False
        elif not last_hit and minion.targets_hero:
            wanted = True  # no ally is wearing it down
        if wanted and blows < fewest:
            best, fewest = index, blows
    return best


@rule
def _attack(
    action: np.ndarray, frame: Record, style: Record, may_hit_hero: bool, all_in: bool
) -> bool:
    minion = _weakest_minion(frame, style, True)
    if minion >= 0 and not all_in:
        return order(action, frame, ATTACK, TARGET_MINIONS + minion)
    if may_hit_hero and _attack_hero(action, frame, style, all_in):
        return True
    if may_hit_hero and all_in:
        return False
    structure = TARGET_STRUCTURES + enemy_guard(frame).crystal
    if guard_is_busy(frame) and order(action, frame, ATTACK, structure):
        return True
    minion = _weakest_minion(frame, style, False)
    return minion >= 0 and order(action, frame, ATTACK, TARGET_MINIONS + minion)


@rule
def _post(frame: Record, mind: Record, style: Record, rules: Record) -> tuple[float, float]:
    """Where to stand, relative to the hero: behind the wave and at arm's length."""
    me, enemy, state = frame.hero[0], frame.enemy_hero[0], frame.state
    x, y = place(me)
    waiting_x = style.waiting_x if state.tower else rules.kinds[CRYSTAL].x + 4
    dx = max(state.wave_front / spec.PER_MAP_CELL - style.behind_wave, waiting_x) - x
    nearest = frame.enemy_minions[0]
    if nearest.present:
        gap = cells(nearest.dx) - max(cells(me.attack_range) - style.minion_slack, 0.0)
        dx = gap if is_melee(me) else min(dx, gap)
    keep = style.melee_spacing if is_melee(enemy) else style.spacing
    if enemy.present and cells(enemy.dx) > 0 and cells(enemy.distance) < keep + 2:
        if health_lead(frame) > style.chase_lead:
            keep = cells(me.attack_range) - 0.5
        elif health_lead(frame) < style.trade_lead:
            keep += style.caution
        dx = min(dx, cells(enemy.distance) - keep)
    guard = enemy_guard(frame)
    dy = -y
    if is_melee(me) and nearest.present:
        dy = cells(nearest.dy)
    elif is_melee(me) and guard_is_busy(frame):
        dx, dy = cells(guard.dx) - 1.5, cells(guard.dy) - np.sign(cells(guard.dy) + y) * 1.5
    if style.kites and enemy.present:
        dy += mind.strafe * style.weave
    return max(dx, rules.kinds[HERO].x + 2 - x), dy


@rule
def _at_arms_length(frame: Record, mind: Record) -> tuple[float, float]:
    """The place just within reach of the enemy hero, relative to the hero."""
    enemy = frame.enemy_hero[0]
    gap = max(cells(enemy.distance), 0.1)
    closer = 1 - (cells(frame.hero[0].attack_range) - 0.7) / gap
    return cells(enemy.dx) * closer, cells(enemy.dy) * closer + 0.6 * mind.strafe


@rule
def decide(action: np.ndarray, frame: Record, mind: Record, rules: Record) -> None:
    """Overwrite `action`, which holds the previous one."""
    me, enemy, guard = frame.hero[0], frame.enemy_hero[0], enemy_guard(frame)
    mind.kit = mind.kit & ~1 | me.shifted
    style, kit = mind.style, rules.kits[mind.kit]
    if not frame.can_act:
        action[0] = WAIT
        return
    if uniform(mind) >= style.alertness and _can_carry_on(action, frame):
        return
    _update_mind(frame, mind, style, rules, kit)
    finishing = _enemy_nearly_dead(frame, mind, style, kit)
    pressed = guard.targets_hero or (enemy.present and cells(enemy.distance) < 7)
    if pressed and share(me.health) < style.heal_health and cast_on_self(action, frame, kit, HEAL):
        return
    if _dodge(action, frame, mind, kit):
        return

    in_reach_of_guard = cells(me.guard_margin) < 0.4
    last_blows = guard.crystal and share(guard.health) < 0.06 and share(me.health) > 0.4
    safe_push = guard_is_busy(frame) and (guard.minions_near > 1 or not enemy.present)
    avoid_guard = (
        not (safe_push or last_blows) if style.minds_tower != 0 else guard.targets_hero != 0
    )
    must_move = (avoid_guard and in_reach_of_guard and not finishing) or (
        mind.dodging and danger(frame, kit, 0.0, 0.0) > 0
    )
    may_hit_hero = finishing or not (style.minds_tower and in_reach_of_guard)

    if not must_move:
        casts = uniform(mind) < style.casting
        if casts and may_hit_hero and cast_at_hero(action, frame, mind, style, rules):
            return
        if casts and _use_helpful_skill(action, frame, mind, rules, kit):
            return
        if mind.going_home and not finishing:
            if _flee(action, frame, mind, rules, kit):
                return
        elif (
            (attack_ready(frame) or not style.kites)
            and _attack(action, frame, style, may_hit_hero, finishing or mind.brawling)
        ) or (casts and not mind.brawling and cast_at_minions(action, frame, style, kit)):
            return

    x, y = place(me)
    goal = _post(frame, mind, style, rules)
    to_pickup = (cells(frame.state.pickup_dx), cells(frame.state.pickup_dy))
    near = 4.0 if mind.going_home else 9.5
    if (
        frame.state.pickup == 1
        and share(me.health) < style.pickup_health
        and length(*to_pickup) < near
    ):
        goal = to_pickup
    elif mind.going_home:
        goal = (rules.kinds[HERO].x - x, rules.kinds[HERO].y - y)
    elif finishing and not in_reach_of_guard:
        goal = (cells(enemy.dx), cells(enemy.dy))
    elif mind.brawling:
        goal = _at_arms_length(frame, mind)
    walk(action, frame, mind, rules, kit, goal, avoid_guard)


@rule
def _can_carry_on(action: np.ndarray, frame: Record) -> bool:
    if action[0] == MOVE:
        return frame.masks.move_x[action[1]] and frame.masks.move_y[action[2]]
    if action[0] == ATTACK:
        return frame.masks.target[ATTACK, action[5]]
    return frame.masks.button[action[0]]
