// Heroes, minions and structures where they stand, with what has befallen them.

import { ATTACK, CRYSTAL, HERO, MELEE, RANGED, TOWER, isStructure } from "../codes.js";
import { THEMES, drawFigure } from "./figures.js";
import { DARK_TEAMS, GOLD, INK, LEAF, MARK, PALE_TEAMS, PAPER, TEAMS, TURN } from "./pen.js";
import { arc, box, disc, emblem, faint, glow, line, oval, placed, shape, star } from "./pen.js";

const FEET = 0.3; // a figure stands this far below its place, so that its body covers the place

/** How far above its place a unit's head is. */
export const heightOf = (unit) => (unit.id === HERO ? 1.75 : isStructure(unit) ? 2.75 : 0.8);

export function drawHero(pen, unit, s, { hero, role, seconds, swing, hidden }) {
  placed(pen, { x: unit.x, y: unit.y + FEET }, () => {
    placed(pen, { tall: 0.55 }, () => {
      emblem(pen, s, 0, 0, 0.68, faint(DARK_TEAMS[s], 0.6), TEAMS[s], 0.11);
      if (unit.slowed) star(pen, 0, 0, 6, 1, 0.5, 0, "#ffffff55", PAPER, 0.05);
      if (hero.recall) arc(pen, 0, 0, 1.1, -TURN / 4, TURN * (hero.recall - 0.25), LEAF, 0.2);
    });
    if (hero.recall) box(pen, -0.6, -2.4, 1.2, 2.5, 0.5, faint(LEAF, 0.1 + 0.35 * hero.recall));
    if (hero.casting > ATTACK || hero.frenzied) glow(pen, 0, -0.8, 1.3, THEMES[role] ?? PAPER, 0.7);
    if (unit.dashing || (hero.hasted && unit.moving)) {
      const tail = -unit.facing * (unit.dashing ? 2 : 1.1);
      for (const y of [-0.3, -0.7, -1.1]) line(pen, [tail / 3, y, tail, y], "#ffffff88", 0.05);
    }
    pen.globalAlpha = hidden ? 0.55 : 1;
    const stride = unit.moving ? Math.sin(seconds * 15) : 0;
    const pose = { team: TEAMS[s], stride, swing, seconds, shifted: hero.shifted };
    placed(pen, { wide: unit.facing * 1.08 }, () => drawFigure(pen, role, pose));
    pen.globalAlpha = 1;
    if (hero.shield > 0) oval(pen, 0, -0.85, 0.95, 1.15, "#ffffff26", "#ffffffcc", 0.06);
  });
}

export function drawMinion(pen, unit, s, { seconds, share }) {
  const [team, dark] = [TEAMS[s], DARK_TEAMS[s]];
  const lunge = unit.struck ? Math.sin(Math.PI * share) : 0;
  const hop = unit.moving ? 0.06 * Math.abs(Math.sin(seconds * 12 + unit.id)) : 0;
  oval(pen, unit.x, unit.y + FEET, 0.38, 0.16, unit.slowed ? "#ffffff88" : "#00000044");
  placed(pen, { x: unit.x, y: unit.y + FEET - hop, wide: unit.facing }, () => {
    if (unit.kind === MELEE) {
      pen.translate(0.2 * lunge, 0);
      box(pen, -0.23, -0.44, 0.46, 0.44, 0.12, dark, INK);
      placed(pen, { x: 0.28, y: -0.3, turn: 0.4 + lunge }, () =>
        shape(pen, [-0.05, 0.05, -0.05, -0.4, 0, -0.5, 0.05, -0.4, 0.05, 0.05], PAPER, INK, 0.03),
      );
      emblem(pen, s, 0, -0.58, 0.22, team, INK, 0.04);
      line(pen, [0, -0.57, 0.16, -0.57], INK, 0.06);
      disc(pen, -0.14, -0.24, 0.17, team, INK, 0.04);
    } else if (unit.kind === RANGED) {
      shape(pen, [-0.28, 0, 0.28, 0, 0.1, -0.5, -0.1, -0.5], dark, INK);
      shape(pen, [-0.22, -0.4, 0.22, -0.4, -0.05, -0.92], team, INK, 0.04);
      disc(pen, 0.06, -0.52, 0.07, INK);
      line(pen, [0.3, 0, 0.33, -0.55], "#4d341f", 0.05);
      emblem(pen, s, 0.33, -0.62, 0.08 + 0.06 * lunge, PALE_TEAMS[s], INK, 0.03);
    } else {
      placed(pen, { x: -0.15 * lunge, y: -0.55, turn: -0.3 }, () =>
        box(pen, -0.3, -0.16, 0.9, 0.32, 0.12, "#4a5158", INK),
      );
      box(pen, -0.45, -0.5, 0.85, 0.34, 0.08, team, INK);
      for (const x of [-0.26, 0.22]) emblem(pen, s, x, -0.14, 0.17, dark, INK, 0.04);
    }
  });
}

export function drawStructure(pen, unit, s, { seconds, guarded }) {
  const bob = 0.07 * Math.sin(seconds * 2.2);
  placed(pen, unit, () => {
    oval(pen, 0, 0.45, 0.95, 0.5, "#575e66", INK);
    oval(pen, 0, 0.3, 0.85, 0.42, "#838b92", INK, 0.03);
    if (unit.kind === TOWER) {
      shape(pen, [-0.62, 0.4, 0, 0.55, 0.62, 0.4, 0.44, -1.2, -0.44, -1.2], "#9aa1a6", INK);
      shape(pen, [0.2, 0.48, 0.6, 0.38, 0.43, -1.2, 0.16, -1.2], "#7a8288");
      shape(pen, [-0.26, -1.1, 0.26, -1.1, 0.26, -0.1, 0, 0.14, -0.26, -0.1], TEAMS[s], INK, 0.04);
      emblem(pen, s, 0, -0.55, 0.13, PAPER);
      box(pen, -0.66, -1.5, 1.32, 0.4, 0.06, "#aeb4b8", INK);
      for (const x of [-0.66, 0.38]) box(pen, x, -1.72, 0.28, 0.26, 0.03, "#aeb4b8", INK);
      gem(pen, s, -2.05 + bob, 0.42);
    } else if (unit.kind === CRYSTAL) {
      gem(pen, s, -1 + bob, 1.25);
      if (guarded) oval(pen, 0, -0.75, 1.25, 1.7, "#ffffff14", "#ffffff66", 0.05);
    }
  });
}

function gem(pen, s, y, size) {
  glow(pen, 0, y, size * 2, TEAMS[s], 0.55);
  placed(pen, { y, wide: size }, () => {
    shape(pen, [0, -1, 0.6, -0.25, 0, 1, -0.6, -0.25], TEAMS[s], INK, 0.05 / size);
    shape(pen, [0, -0.96, -0.14, -0.15, 0, 0.94, -0.56, -0.25], PALE_TEAMS[s]);
    shape(pen, [0.56, -0.24, -0.14, -0.15, 0, 0.94], faint(DARK_TEAMS[s], 0.6));
  });
}

/** Above its bar: stars for a stun, and a diamond for a mark. */
export function drawAfflictions(pen, unit, seconds) {
  const y = unit.y - heightOf(unit) - (unit.id === HERO ? 0.85 : 0.35);
  if (unit.marked) star(pen, unit.x, y, 4, unit.id === HERO ? 0.36 : 0.2, 0.12, 0, MARK, INK, 0.04);
  for (let at = 0; unit.stunned && at < 3; at++) {
    const angle = seconds * 7 + (at * TURN) / 3;
    const [x, lift] = [unit.x + 0.5 * Math.cos(angle), 0.14 * Math.sin(angle)];
    star(pen, x, unit.y - heightOf(unit) + 0.35 + lift, 5, 0.18, 0.08, angle, GOLD, INK, 0.03);
  }
}
