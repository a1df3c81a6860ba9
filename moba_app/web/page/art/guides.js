// Marks on the ground that guide a player: ranges, aims, orders and a model's attention.

import { ATTACK, CRYSTAL, HERO, KEYS, SKILL_1, TOWER, abilityOf, gap } from "../codes.js";
import { isStructure, unitOf } from "../codes.js";
import { GOLD, LEAF, PALE_TEAMS, PAPER, TEAMS, box, disc, faint } from "./pen.js";
import { label, line, oval, placed, shape } from "./pen.js";

/** The reach of the structure that shoots, brighter as the enemy hero comes near. */
export function drawReach(pen, moment, s, stage) {
  const guard = unitOf(moment.sides[s], TOWER) ?? unitOf(moment.sides[s], CRYSTAL);
  if (!guard) return;
  const reach = guard.kind === TOWER ? stage.tower_reach : stage.crystal_reach;
  const intruder = unitOf(moment.sides[1 - s], HERO);
  const near = intruder && gap(intruder, guard) < reach + 3;
  const angry = intruder && guard.target === HERO;
  pen.setLineDash(angry ? [] : [0.45, 0.3]);
  const [fill, edge] = [angry && faint(TEAMS[s], 0.16), faint(TEAMS[s], near ? 0.95 : 0.4)];
  disc(pen, guard.x, guard.y, reach, fill, edge, near ? 0.09 : 0.06);
  pen.setLineDash([]);
  if (angry) line(pen, [guard.x, guard.y, intruder.x, intruder.y], TEAMS[s], 0.05);
}

/** `guide` has the server's `aims`, `goal` and `quarry`, and the input's `held` and `hovered`. */
export function drawOrders(pen, moment, card, guide) {
  const [{ hero }, body] = [moment.sides[0], unitOf(moment.sides[0], HERO)];
  if (!body) return;
  const reach = abilityOf(card, hero.shifted, ATTACK).range;
  const strong = guide.held === ATTACK;
  disc(pen, body.x, body.y, reach, null, faint(PAPER, strong ? 0.8 : 0.16), 0.04);
  guide.aims.forEach((aim, at) => {
    const button = SKILL_1 + at;
    const ability = abilityOf(card, hero.shifted, button);
    const ready = !hero.waits[button] && hero.level >= ability.level && hero.mana >= ability.mana;
    if (guide.held === button) disc(pen, body.x, body.y, ability.range, "#ffffff10", PAPER, 0.04);
    if (aim && (ready || guide.held === button)) {
      drawAim(pen, body, ability, aim, KEYS[button], guide.held === button);
    }
  });
  for (const [id, opacity] of [
    [guide.hovered, 0.55],
    [guide.quarry, 1],
  ]) {
    const unit = unitOf(moment.sides[1], id);
    const size = unit && (isStructure(unit) ? 1.35 : id === HERO ? 0.95 : 0.58);
    if (unit) oval(pen, unit.x, unit.y + 0.3, size, size * 0.6, null, faint(GOLD, opacity), 0.09);
  }
  if (guide.goal && guide.quarry === null) {
    const [x, y] = guide.goal;
    oval(pen, x, y, 0.34, 0.2, null, LEAF, 0.06);
    const top = y - 0.2 - 0.1 * Math.sin(moment.seconds * 9);
    shape(pen, [x, top, x - 0.16, top - 0.28, x + 0.16, top - 0.28], LEAF);
  }
}

function drawAim(pen, body, ability, aim, key, strong) {
  const [fill, edge] = [
    faint(PALE_TEAMS[0], strong ? 0.3 : 0.07),
    faint(PALE_TEAMS[0], strong ? 1 : 0.5),
  ];
  const [x, y] =
    ability.shape === "none" ? aim.landing : ability.range ? aim.end : [body.x, body.y];
  if (ability.shape === "shot") {
    const [length, half] = [gap(body, { x, y }), ability.radius];
    placed(pen, { ...body, turn: Math.atan2(y - body.y, x - body.x) }, () =>
      box(pen, 0.7, -half, length - 0.7 + half, 2 * half, half, fill, edge, 0.03),
    );
  } else if (ability.shape !== "none") {
    disc(pen, x, y, ability.radius || 0.6, fill, edge, 0.03);
  }
  if (ability.dashes) disc(pen, ...aim.landing, 0.32, fill, edge, 0.04);
  if (ability.range && (ability.shape !== "none" || ability.dashes)) {
    pen.globalAlpha = strong ? 1 : 0.65;
    label(pen, key, x, y + 0.02, 0.36, PAPER);
    pen.globalAlpha = 1;
  }
}

/** The last of `attention` is the hero itself, from which it can aim in any direction. */
export function drawAttention(pen, moment, s) {
  const [{ mind }, body] = [moment.sides[s], unitOf(moment.sides[s], HERO)];
  if (!mind || !body) return;
  mind.attention.forEach((share, id) => {
    const own = id === mind.attention.length - 1;
    const unit = own ? body : unitOf(moment.sides[1 - s], id);
    if (!unit || share < 0.05) return;
    const [colour, radius] = [
      faint(PALE_TEAMS[s], 0.35 + 0.6 * share),
      unit.kind > CRYSTAL ? 0.6 : 1.1,
    ];
    if (!own) line(pen, [body.x, body.y, unit.x, unit.y], faint(TEAMS[s], 0.6), 0.02 + 0.1 * share);
    disc(pen, unit.x, unit.y - 0.1, radius, null, colour, 0.03 + 0.09 * share);
    label(
      pen,
      `${Math.round(100 * share)}%`,
      unit.x + (s - 0.5) * 1.1 * (radius > 1),
      unit.y + radius + 0.1,
      0.34,
      PALE_TEAMS[s],
    );
  });
}
