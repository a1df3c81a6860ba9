// The bars over units' heads.

import { HERO, clamp, isStructure } from "../codes.js";
import { INK, MANA, PAPER, TEAMS, box, emblem, label, line } from "./pen.js";
import { heightOf } from "./units.js";

const NOTCH = 200; // health between the notches on a hero's bar

/** A minion's bar turns white once one attack of `blow` damage would finish it. */
export function drawBar(pen, unit, s, hero, blow) {
  const top = unit.y - heightOf(unit);
  const share = unit.health / unit.max_health;
  if (isStructure(unit)) return bar(pen, unit.x - 1.2, top, 2.4, 0.22, share, TEAMS[s]);
  if (unit.id !== HERO) {
    return bar(pen, unit.x - 0.4, top, 0.8, 0.1, share, unit.health <= blow ? PAPER : TEAMS[s]);
  }
  const [left, width, whole] = [
    unit.x - 0.8,
    1.9,
    Math.max(unit.max_health, unit.health + hero.shield),
  ];
  bar(pen, left, top - 0.1, width, 0.09, hero.mana / hero.max_mana, MANA);
  bar(pen, left, top - 0.38, width, 0.24, (unit.health + hero.shield) / whole, PAPER);
  box(pen, left, top - 0.38, (width * unit.health) / whole, 0.24, 0, TEAMS[s]);
  for (let health = NOTCH; health < Math.min(unit.health, 20 * NOTCH); health += NOTCH) {
    const x = left + (width * health) / whole;
    line(pen, [x, top - 0.38, x, top - 0.24], INK, 0.025);
  }
  emblem(pen, s, left - 0.26, top - 0.2, 0.29, INK, TEAMS[s], 0.05);
  label(pen, hero.level, left - 0.26, top - 0.18, 0.34, PAPER);
}

function bar(pen, x, y, width, height, share, colour) {
  box(pen, x - 0.04, y - 0.04, width + 0.08, height + 0.08, 0.05, INK);
  box(pen, x, y, width * clamp(share, 0, 1), height, 0, colour);
}
