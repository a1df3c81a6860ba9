// Icons of abilities and items, from -1 to 1.

import { THEMES } from "./figures.js";
import { drawHead, drawSigil } from "./missiles.js";
import { GOLD, INK, LEAF, PAPER, arc, box, disc, glow, line, oval, placed, shape } from "./pen.js";

export function drawAbility(pen, role, ability, second) {
  const theme = THEMES[role] ?? PAPER;
  const has = (effect) => ability.effects.includes(effect);
  box(pen, -1, -1, 2, 2, 0, "#1d2530");
  glow(pen, 0, 0, 1.4, theme, 0.35);
  if (ability.shape === "shot") {
    placed(pen, { x: 0.1, y: -0.1, turn: -0.7, wide: 0.42 }, () => drawHead(pen, role, second));
  } else if (ability.shape === "area") {
    disc(pen, 0, 0, 0.78, null, PAPER, 0.06);
    placed(pen, { wide: 0.62 }, () => drawSigil(pen, role));
    if (ability.dashes) shape(pen, [0, 0.2, -0.3, -0.4, 0.3, -0.4], PAPER, INK);
  } else if (ability.shape === "locked") {
    blade(pen, theme);
  } else if (ability.dashes) {
    chevrons(pen, theme);
  } else if (has("shift")) {
    for (const turn of [0, Math.PI]) {
      placed(pen, { turn }, () => {
        arc(pen, 0, 0, 0.5, 0.5, 2.6, theme, 0.16);
        shape(pen, [-0.56, -0.08, -0.72, 0.42, -0.2, 0.24], theme);
      });
    }
  } else if (has("veil")) {
    oval(pen, 0, 0, 0.68, 0.36, null, theme, 0.12);
    disc(pen, 0, 0, 0.2, theme);
    line(pen, [-0.55, 0.55, 0.55, -0.55], PAPER, 0.12);
  } else if (has("shield")) {
    shape(pen, [0, -0.7, 0.56, -0.46, 0.46, 0.3, 0, 0.72, -0.46, 0.3, -0.56, -0.46], theme, INK);
  } else {
    drawCross(pen);
  }
}

export function drawRecall(pen) {
  box(pen, -1, -1, 2, 2, 0, "#1d2530");
  const house = [0, -0.68, 0.68, 0, 0.44, 0, 0.44, 0.58, -0.44, 0.58, -0.44, 0, -0.68, 0];
  shape(pen, house, LEAF, INK);
}

export function drawItem(pen, item) {
  if (item.speed) return chevrons(pen, PAPER);
  if (item.health)
    shape(pen, [0, 0.7, -0.7, -0.1, -0.4, -0.6, 0, -0.3, 0.4, -0.6, 0.7, -0.1], LEAF, INK);
  if (item.power) blade(pen, GOLD);
}

export function drawCross(pen) {
  line(pen, [-0.45, 0, 0.45, 0, 0, 0, 0, -0.45, 0, 0.45], INK, 0.46);
  line(pen, [-0.45, 0, 0.45, 0, 0, 0, 0, -0.45, 0, 0.45], LEAF, 0.34);
}

function blade(pen, colour) {
  placed(pen, { turn: Math.PI / 4 }, () => {
    shape(pen, [0, -0.9, 0.17, -0.6, 0.14, 0.35, -0.14, 0.35, -0.17, -0.6], colour, INK);
    line(pen, [-0.34, 0.38, 0.34, 0.38, 0, 0.38, 0, 0.78], PAPER, 0.14);
  });
}

function chevrons(pen, colour) {
  for (const x of [-0.4, 0.05, 0.5])
    line(pen, [x - 0.25, -0.45, x + 0.1, 0, x - 0.25, 0.45], colour, 0.17);
}
