// Skills in flight. The shape tells the hero, and the trail tells the side.

import { AREA, ATTACK, LOCKED, SKILL_1, clamp } from "../codes.js";
import { THEMES } from "./figures.js";
import { INK, PAPER, TEAMS, arc, disc, emblem, faint, glow, line } from "./pen.js";
import { placed, shape, star } from "./pen.js";

export function drawArea(pen, missile, s, role, seconds) {
  const { x, y, radius } = missile;
  const ripe = clamp((seconds - missile.left) / (missile.ends - missile.left), 0, 1);
  disc(pen, x, y, radius, faint(TEAMS[s], 0.2), TEAMS[s], 0.09);
  emblem(pen, s, x, y, radius * ripe * (s ? 0.83 : 1), faint(TEAMS[s], 0.4));
  placed(pen, { x, y, turn: seconds * 2, wide: radius * 0.7 }, () => drawSigil(pen, role));
}

/** The sign in a role's areas, within a circle of radius 1. */
export function drawSigil(pen, role) {
  const colour = THEMES[role] ?? PAPER;
  if (role === "warrior-mage") {
    for (const at of [0, 1, 2]) arc(pen, 0, 0, 0.3 + 0.3 * at, 2 * at, 2 * at + 4, colour, 0.12);
    return;
  }
  const spikes = { mage: 5, assassin: 4, warrior: 9 }[role] ?? 6;
  star(pen, 0, 0, spikes, 1, role === "warrior" ? 0.68 : 0.38, -Math.PI / 2, null, colour, 0.1);
}

export function drawShot(pen, missile, s, role) {
  if (missile.delivery === AREA) return;
  const small = missile.delivery === LOCKED && missile.button === ATTACK;
  const size = small ? 0.2 : Math.max(missile.radius, 0.3);
  const turn = Math.atan2(missile.vy, missile.vx);
  placed(pen, { x: missile.x, y: missile.y - (small ? 0.3 : 0), turn, wide: size }, () => {
    const trail = pen.createLinearGradient(0, 0, -5, 0);
    trail.addColorStop(0, faint(TEAMS[s], 0.95));
    trail.addColorStop(1, faint(TEAMS[s], 0));
    shape(pen, [0, -1, -5, -0.3, -5, 0.3, 0, 1], trail);
    glow(pen, 0, 0, 2, TEAMS[s], 0.8);
    drawHead(pen, role, missile.button > SKILL_1);
  });
}

/** A role's shot, pointing right, about 1 in radius. A `heavy` one is its second skill's. */
export function drawHead(pen, role, heavy) {
  const colour = THEMES[role] ?? PAPER;
  if (role === "marksman") {
    if (heavy) return shape(pen, [1.8, 0, -1.6, -0.9, -0.8, 0, -1.6, 0.9], "#ffe9a0", INK, 0.1);
    line(pen, [-2, 0, 0.6, 0], colour, 0.25);
    shape(pen, [1.5, 0, 0.1, -0.65, 0.4, 0, 0.1, 0.65], colour, INK, 0.1);
    for (const x of [-1.5, -0.9]) line(pen, [x - 0.5, -0.5, x, 0, x - 0.5, 0.5], colour, 0.18);
  } else if (role === "warrior-mage") {
    for (const at of [0, 1, 2])
      arc(pen, -0.3 - at * 0.6, 0, 1.2 - at * 0.2, -1.1, 1.1, colour, 0.36);
  } else if (role === "assassin") {
    for (const y of [-1, 1])
      shape(pen, [0.4, 0, -0.4, y * 1.1, -1.3, y, -0.7, 0], colour, INK, 0.1);
    shape(pen, [1.5, 0, -1, -0.22, -1, 0.22], PAPER, INK, 0.08);
  } else if (role === "warrior") {
    line(pen, [-2.2, 0.2, -1.4, -0.25, -0.7, 0.2, 0, 0], "#8a5f38", 0.45);
    for (const y of [-1, 0, 1]) line(pen, [0, 0, 0.5, y * 0.8, 1.15, y * 0.55], colour, 0.3);
  } else {
    shape(
      pen,
      [0.2, -0.85, -1.6, -0.7, -0.9, -0.2, -2.2, 0, -0.9, 0.3, -1.5, 0.7, 0.2, 0.85],
      colour,
    );
    disc(pen, 0.15, 0, 0.85, colour);
    disc(pen, 0.25, 0, 0.5, "#fffbe6");
  }
}
