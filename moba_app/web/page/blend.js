// The moment between two pictures. The rules step 7.5 times a second, and a display far more often.

import { AREA, HERO, LOCKED, gap, mix, unitOf } from "./codes.js";

const LEAP = 4.5; // cells; whatever moves further in one step has been teleported
const IMPACT = 0.6; // the share of a step at which things are taken to have hit or died

export const isSameMissile = (a, b) => a.id === b.id && a.left === b.left;
export const impactTime = (from, to) => mix(from.seconds, to.seconds, IMPACT);

export class Blender {
  #facing = new Map();

  blend(from, to, share) {
    const seconds = mix(from.seconds, to.seconds, share);
    const sides = to.sides.map((side, s) => ({
      ...side,
      hero: { ...side.hero, recall: mix(from.sides[s].hero.recall, side.hero.recall, share) },
      units: side.units
        .filter((unit) => unit.alive || share < IMPACT)
        .map((unit) => this.#unit(unit, s, from, to, share)),
    }));
    sides.forEach((side, s) => {
      if (!to.sides[s].hero.recall) side.hero.recall = 0;
      side.missiles = missiles(s, from, to, share, seconds, sides);
    });
    return { seconds, share, pickup: to.pickup, sides };
  }

  #unit(unit, s, from, to, share) {
    const known = unitOf(from.sides[s], unit.id);
    const before = known?.alive && gap(known, unit) < LEAP ? known : unit;
    const moving = gap(before, unit) > 0.05;
    const looksAt = unit.id === HERO ? aimOf(to.sides[s]) : unitOf(to.sides[1 - s], unit.target);
    const turn = moving ? unit.x - before.x : (looksAt?.x ?? unit.x) - unit.x;
    const key = `${s} ${unit.id}`;
    if (Math.abs(turn) > 0.04) this.#facing.set(key, Math.sign(turn));
    return {
      ...unit,
      x: mix(before.x, unit.x, share),
      y: mix(before.y, unit.y, share),
      health: share < IMPACT ? before.health : unit.health,
      max_health: share < IMPACT ? before.max_health : unit.max_health,
      facing: this.#facing.get(key) ?? 1 - 2 * s,
      moving,
      dashing: gap(before, unit) > 1.2 && !unit.stunned,
    };
  }
}

function aimOf({ hero, missiles, units }) {
  if (hero.casting && (hero.aim_x || hero.aim_y)) return { x: hero.aim_x };
  const shot = missiles.findLast((missile) => missile.vx);
  return shot && { x: units[0].x + shot.vx };
}

function missiles(s, from, to, share, seconds, sides) {
  const [before, after] = [from.sides[s].missiles, to.sides[s].missiles];
  const at = (missile, then) => ({
    ...missile,
    x: missile.x + missile.vx * (seconds - then),
    y: missile.y + missile.vy * (seconds - then),
  });
  const towards = (missile, start, end, part) => ({
    ...missile,
    x: mix(start.x, end.x, part),
    y: mix(start.y, end.y, part),
  });
  const flying = after.flatMap((missile) => {
    const earlier = before.find((other) => isSameMissile(other, missile));
    if (seconds < missile.left || (missile.spent && missile.delivery === LOCKED)) return [];
    if (missile.delivery === AREA) return seconds < missile.ends ? [missile] : [];
    return [earlier ? towards(missile, earlier, missile, share) : at(missile, to.seconds)];
  });
  const ending = before.flatMap((missile) => {
    if (missile.spent || after.some((other) => isSameMissile(other, missile))) return [];
    if (missile.delivery === AREA) return seconds < missile.ends ? [missile] : [];
    if (share >= IMPACT) return [];
    const victim = missile.delivery === LOCKED && unitOf(sides[1 - s], missile.target);
    return [victim ? towards(missile, missile, victim, share / IMPACT) : at(missile, from.seconds)];
  });
  return [...flying, ...ending];
}
