// What happened between two pictures, as short-lived effects and lines of news.

import { impactTime, isSameMissile } from "./blend.js";
import { AREA, ATTACK, HERO, LOCKED, MELEE, RECALL, TOWER, isStructure, unitOf } from "./codes.js";

const LEAST_HEAL = 40; // regeneration gets no number

/** Each has a `kind`, the `side` that it belongs to, and the second at which it is `born`. */
export function eventsBetween(from, to) {
  const events = [];
  to.sides.forEach((side, s) => {
    const add = (kind, { x, y }, more) =>
      events.push({ kind, side: s, x, y, born: impactTime(from, to), ...more });
    for (const unit of side.units) unitEvents(add, unit, s, from, to);
    missileEvents(add, s, from, to);
    heroEvents(add, from.sides[s], side, from.seconds);
  });
  return events;
}

function unitEvents(add, unit, s, from, to) {
  const before = unitOf(from.sides[s], unit.id);
  const victim = unit.struck && unitOf(to.sides[1 - s], unit.target);
  if (victim && unit.kind !== MELEE) add("bolt", unit, { victim, unit, born: from.seconds });
  if (unit.fell) add("fall", unit, { unit });
  if (unit.fell && unit.kind === TOWER) add("news", unit, { what: "tower" });
  if (unit.last_hit && unit.kind >= MELEE) {
    const gold = to.sides[1 - s].hero.gold - from.sides[1 - s].hero.gold;
    add("gold", unit, { amount: Math.floor(gold), side: 1 - s });
  }
  if (!before?.alive) return;
  // A level or an item lengthens the bar and keeps how full it is.
  const lost = (before.health / before.max_health) * unit.max_health - unit.health;
  if (lost >= 1 && (unit.hit || unit.id === HERO) && !unit.last_hit) {
    add("damage", unit, {
      amount: Math.round(lost),
      big: unit.id === HERO,
      high: isStructure(unit),
    });
  }
  if (-lost >= LEAST_HEAL) add("heal", unit, { amount: Math.round(-lost) });
}

function missileEvents(add, s, from, to) {
  const after = to.sides[s].missiles;
  const ended = from.sides[s].missiles.filter(
    (missile) => !missile.spent && !after.some((other) => isSameMissile(other, missile)),
  );
  for (const missile of [...ended, ...after.filter((missile) => missile.spent)]) {
    if (missile.delivery === AREA && missile.ends <= to.seconds + 0.01) {
      add("burst", missile, { radius: missile.radius, born: missile.ends });
    }
    const victim = missile.delivery === LOCKED && unitOf(to.sides[1 - s], missile.target);
    if (victim && missile.spent) add("slash", victim, { born: missile.left });
  }
  for (const unit of to.sides[1 - s].units) if (unit.hit) add("spark", unit);
}

function heroEvents(add, before, after, born) {
  if (after.hero.kills > before.hero.kills) add("news", {}, { what: "kill" });
  const body = unitOf(after, HERO);
  if (!body || !unitOf(before, HERO)) return;
  if (after.hero.level > before.hero.level) add("level", body, { level: after.hero.level });
  if (after.hero.items > before.hero.items) add("item", body, { item: after.hero.items - 1 });
  for (let button = ATTACK; button < RECALL; button++) {
    if (after.hero.waits[button] > before.hero.waits[button]) add("cast", body, { button, born });
  }
}
