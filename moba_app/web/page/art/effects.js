// Drawing events while they last: numbers, sparks, bursts and the shots of towers and minions.

import { HERO, TOWER, isStructure, mix } from "../codes.js";
import { THEMES } from "./figures.js";
import { GOLD, INK, LEAF, PALE_TEAMS, PAPER, TEAMS, TURN } from "./pen.js";
import { arc, disc, faint, glow, label, line, oval, scatter, star } from "./pen.js";

export const LONGEST_EFFECT = 2;

// Each has a lifetime in seconds, and is drawn at an age from 0 to 1.
const EFFECTS = {
  damage: [0.9, damage],
  heal: [0.9, (pen, e, age) => float(pen, `+${e.amount}`, e.x - 0.9, e.y - 1, 0.45, LEAF, age)],
  gold: [1.1, gold],
  level: [1.3, level],
  item: [
    2,
    (pen, e, age, card) =>
      float(pen, card.items[e.item]?.name ?? "", e.x, e.y + 1.9, 0.36, GOLD, age),
  ],
  bolt: [0.16, bolt],
  burst: [0.35, burst],
  slash: [0.2, slash],
  spark: [0.22, spark],
  fall: [0.7, fall],
};

export function drawEffect(pen, event, seconds, card) {
  const [life, draw] = EFFECTS[event.kind] ?? [0];
  const age = (seconds - event.born) / life;
  if (draw && age >= 0 && age < 1) draw(pen, event, age, card, THEMES[card.role] ?? PAPER);
}

function float(pen, text, x, y, size, colour, age) {
  pen.globalAlpha = Math.min(1, 3 * (1 - age));
  label(pen, text, x, y - 1.1 * Math.sqrt(age), size * (1 + Math.max(0.4 - 3 * age, 0)), colour);
  pen.globalAlpha = 1;
}

function damage(pen, { x, y, amount, big, high, side, born }, age) {
  const size = big ? Math.min(0.42 + amount / 600, 0.8) : 0.36;
  const drift = (big ? 0.9 : 0) + (scatter(born, x) - 0.3) * age;
  const colour = big ? PALE_TEAMS[side] : PAPER;
  float(pen, amount, x + drift * (2 * side - 1), y - (high ? 1.2 : 0.5), size, colour, age);
}

function gold(pen, { x, y, amount }, age) {
  float(pen, `+${amount}`, x + 0.2, y - 0.5, 0.44, GOLD, age);
  const spin = 0.17 * Math.abs(Math.cos(age * 9));
  if (age < 0.8) oval(pen, x - 0.5, y - 0.5 - 1.1 * Math.sqrt(age), spin, 0.17, GOLD, INK, 0.04);
}

function level(pen, { x, y, level }, age) {
  oval(pen, x, y + 0.3, 0.6 + age, 0.33 + 0.55 * age, null, faint(GOLD, 1 - age), 0.12);
  float(pen, `Level ${level}`, x, y - 2.1, 0.42, GOLD, age);
}

function bolt(pen, { unit, victim, side }, age) {
  const heavy = isStructure(unit);
  const top = unit.y - (unit.kind === TOWER ? 2.05 : heavy ? 1 : 0.3);
  const [x, y] = [mix(unit.x, victim.x, age), mix(top, victim.y - 0.2, age)];
  if (heavy) line(pen, [unit.x, top, x, y], faint(TEAMS[side], 0.8), 0.2);
  if (heavy) glow(pen, x, y, 0.9, TEAMS[side], 0.9);
  disc(pen, x, y, heavy ? 0.26 : 0.09, PALE_TEAMS[side], TEAMS[side], 0.04);
}

function burst(pen, { x, y, radius, side }, age, _, theme) {
  glow(pen, x, y, radius * 1.25, theme, 1 - age);
  star(pen, x, y, 11, radius * (0.6 + 0.5 * age), radius * 0.45, age, faint(PAPER, 0.8 - age));
  disc(pen, x, y, radius, null, faint(TEAMS[side], 1 - age), 0.16);
}

function slash(pen, { x, y }, age, _, theme) {
  arc(pen, x - 0.3, y - 0.1, 0.75, -1.7 + 1.6 * age, -0.4 + 1.6 * age, theme, 0.18 * (1 - age));
}

function spark(pen, { x, y, born }, age, _, theme) {
  star(pen, x, y - 0.25, 6, 0.25 + 0.45 * age, 0.12, born, faint(theme, 1 - age));
}

function fall(pen, { x, y, unit, side }, age) {
  const size = isStructure(unit) ? 3 : unit.id === HERO ? 1.8 : 0.7;
  glow(pen, x, y, size, PALE_TEAMS[side], 0.8 * (1 - age));
  for (let at = 0; at < 9; at++) {
    const [angle, far] = [(at * TURN) / 9 + x, size * Math.sqrt(age) * (0.5 + scatter(at, x) / 2)];
    const [left, top] = [x + far * Math.cos(angle), y + 0.7 * far * Math.sin(angle)];
    disc(pen, left, top, 0.16 * Math.sqrt(size) * (1 - age), TEAMS[side]);
  }
}
