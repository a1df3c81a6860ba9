// One figure per role, facing right, with its feet at the origin and about 1.7 cells tall.
// Each has its own outline, so that colour is never needed to tell them apart.

import { INK, PAPER, arc, box, disc, glow, line, oval, placed, shape, star } from "./pen.js";

export const THEMES = {
  __proto__: null, // a replay may name any role
  mage: "#ffc24b",
  marksman: "#d9fff0",
  "warrior-mage": "#52f0d8",
  assassin: "#d7a2ff",
  warrior: "#b4e05c",
};
const SKIN = "#f0cfa8";
const WOOD = "#7a5232";

/** `pose` has `team` (a colour), `stride` and `swing` (-1 to 1), `seconds` and `shifted`. */
export function drawFigure(pen, role, pose) {
  const figure = role in THEMES ? FIGURES[role] : mage;
  for (const sign of [-1, 1]) {
    oval(pen, sign * (0.13 + 0.14 * pose.stride), -0.05, 0.15, 0.09, "#2c2622", INK, 0.04);
  }
  placed(pen, { y: -0.05 * Math.abs(pose.stride) }, () => figure(pen, pose));
}

export function drawPortrait(pen, role, team, seconds = 0) {
  const pose = { team, stride: 0, swing: 0, seconds, shifted: false };
  placed(pen, { x: -0.04, y: 0.88, wide: 0.92 }, () => drawFigure(pen, role, pose));
}

function face(pen, y, radius = 0.22) {
  disc(pen, 0.02, y, radius, SKIN, INK, 0.04);
  for (const x of [0.03, 0.15]) disc(pen, x, y + 0.02, 0.028, INK);
}

function held(pen, x, y, turn, draw) {
  placed(pen, { x, y, turn }, () => {
    draw();
    disc(pen, 0, 0, 0.085, SKIN, INK, 0.035);
  });
}

function pole(pen, from, to, colour = WOOD) {
  line(pen, [0, from, 0, to], INK, 0.13);
  line(pen, [0, from, 0, to], colour, 0.065);
}

function mage(pen, { team, swing, seconds }) {
  shape(pen, [-0.2, -0.9, 0.2, -0.9, 0.42, -0.1, -0.46, -0.1], "#8c2438", INK);
  shape(pen, [-0.02, -0.88, 0.12, -0.88, 0.22, -0.12, -0.04, -0.12], team);
  face(pen, -1.04);
  shape(pen, [-0.26, -1.2, 0.26, -1.2, 0.06, -1.66, -0.3, -1.84, -0.14, -1.56], "#a82c42", INK);
  oval(pen, 0, -1.19, 0.46, 0.09, "#a82c42", INK);
  line(pen, [-0.2, -1.31, 0.2, -1.31], THEMES.mage, 0.06);
  held(pen, 0.46, -0.62, 0.1 + swing * 0.6, () => {
    pole(pen, 0.5, -0.7);
    glow(pen, 0, -0.85, 0.45, THEMES.mage);
    const tip = 0.05 * Math.sin(seconds * 11);
    shape(pen, [0, -0.68, -0.14, -0.82, tip, -1.16, 0.14, -0.82], THEMES.mage, "#c4481f", 0.04);
  });
}

function marksman(pen, { team, swing }) {
  shape(pen, [-0.08, -0.95, -0.62, -0.3, -0.4, -0.32, -0.34, -0.16, 0, -0.4], team, INK);
  line(pen, [-0.1, -0.1, -0.06, -0.45, 0.08, -0.45, 0.12, -0.1], "#3d4a50", 0.11);
  shape(pen, [-0.16, -0.95, 0.17, -0.95, 0.22, -0.36, -0.2, -0.36], "#e4ebe6", INK);
  line(pen, [-0.14, -0.9, 0.18, -0.5], WOOD, 0.06);
  for (const rise of [0, 0.14, 0.28]) {
    shape(
      pen,
      [-0.05, -1.3, -0.62 + rise / 2, -1.36 - rise * 1.4, -0.14, -1.14],
      PAPER,
      INK,
      0.035,
    );
  }
  face(pen, -1.12, 0.2);
  shape(pen, [-0.2, -1.12, -0.12, -1.36, 0.14, -1.36, 0.5, -1.2, 0.1, -1.2], "#cfdad6", INK, 0.04);
  held(pen, 0.56, -0.72, 0, () => {
    const pull = -0.3 + 0.2 * Math.min(swing, 0);
    line(pen, [-0.3, -0.62, pull, 0, -0.3, 0.62], PAPER, 0.025);
    arc(pen, -0.75, 0, 0.77, -0.95, 0.95, INK, 0.13);
    arc(pen, -0.75, 0, 0.77, -0.95, 0.95, "#d8b878", 0.07);
    if (swing <= 0) line(pen, [pull, 0, pull + 0.62, 0], PAPER, 0.04);
  });
}

function warriorMage(pen, { team, swing, shifted }) {
  const [robe, theme] = [shifted ? "#2b3d7a" : "#16807d", THEMES["warrior-mage"]];
  shape(pen, [-0.3, -0.98, 0.3, -0.98, 0.36, -0.12, -0.4, -0.12], robe, INK);
  line(pen, [-0.33, -0.22, -0.17, -0.33, 0, -0.22, 0.15, -0.33, 0.3, -0.22], theme, 0.05);
  box(pen, -0.32, -0.6, 0.64, 0.15, 0.03, team, INK, 0.035);
  for (const x of [-0.3, 0.28]) oval(pen, x, -0.94, 0.19, 0.13, "#c9d8da", INK, 0.04);
  face(pen, -1.16);
  shape(pen, [-0.12, -1.05, 0.22, -1.05, 0.07, -0.72], PAPER, INK, 0.035);
  const crown = [-0.22, -1.26, -0.32, -1.58, -0.11, -1.44, 0.02, -1.7, 0.14, -1.44, 0.34, -1.58];
  shape(pen, [...crown, 0.25, -1.26], theme, INK, 0.04);
  held(pen, 0.54, -0.62, shifted ? 0.5 + swing * 1.1 : swing * 0.5, () => {
    pole(pen, 0.5, -0.75, "#b8c4c8");
    if (shifted) return shape(pen, [-0.05, -0.55, -0.05, -1.35, 0.24, -1, 0.2, -0.65], PAPER, INK);
    glow(pen, 0, -0.95, 0.4, theme);
    arc(pen, 0, -0.95, 0.21, -0.5, Math.PI + 0.5, "#b8c4c8", 0.07);
    disc(pen, 0, -0.97, 0.11, theme);
  });
}

function assassin(pen, { team, swing, seconds }) {
  const flap = 0.85 + 0.15 * Math.sin(seconds * 9);
  for (const wide of [-flap, flap * 0.8]) {
    placed(pen, { x: -0.05, y: -0.75, wide, tall: 1 }, () => {
      shape(pen, [0, 0, 0.62, 0.1, 0.48, 0.48, 0.16, 0.36], "#6d4a9e", INK, 0.04);
      shape(pen, [0, 0, 0.36, -0.58, 0.92, -0.64, 0.78, -0.04], "#9a6fd0", INK, 0.04);
      disc(pen, 0.56, -0.33, 0.12, team, PAPER, 0.04);
    });
  }
  shape(pen, [-0.14, -0.88, 0.18, -0.88, 0.2, -0.12, 0.02, -0.34, -0.18, -0.12], "#2e2440", INK);
  line(pen, [-0.12, -0.82, 0.17, -0.82], team, 0.1);
  for (const sign of [-1, 1]) {
    line(pen, [0.03, -1.2, 0.03 + sign * 0.12, -1.48, 0.03 + sign * 0.3, -1.56], PAPER, 0.04);
  }
  disc(pen, 0.03, -1.05, 0.21, "#3b2e54", INK, 0.04);
  for (const x of [0.03, 0.16]) oval(pen, x, -1.04, 0.045, 0.03, "#fff2a8");
  held(pen, 0.34 + 0.22 * swing, -0.52, 1.3, () => {
    shape(pen, [-0.06, 0, 0, -0.66, 0.06, 0], PAPER, INK, 0.035);
  });
}

function warrior(pen, { team, swing }) {
  box(pen, -0.44, -1.02, 0.88, 0.88, 0.24, "#6b4a2e", INK);
  for (const x of [-0.28, 0.28]) line(pen, [x, -0.8, x * 0.9, -0.3], "#4d341f", 0.05);
  shape(pen, [-0.16, -0.9, 0.18, -0.9, 0.18, -0.2, 0.01, -0.08, -0.16, -0.2], team, INK, 0.035);
  for (const sign of [-1, 1]) {
    star(pen, sign * 0.44, -0.96, 7, 0.27, 0.19, sign, "#6da03c", INK, 0.04);
    placed(pen, { x: 0.02, y: -1.32, wide: sign }, () => {
      const antler = [0.12, 0, 0.34, -0.18, 0.3, -0.44, 0.34, -0.18, 0.58, -0.32];
      line(pen, antler, INK, 0.13);
      line(pen, antler, "#e3d3ae", 0.07);
    });
  }
  face(pen, -1.16, 0.24);
  shape(
    pen,
    [-0.2, -1.08, 0.25, -1.08, 0.2, -0.84, 0.03, -0.72, -0.14, -0.84],
    "#9db58a",
    INK,
    0.04,
  );
  held(pen, 0.58, -0.55, 0.3 + swing * 1.1, () => {
    pole(pen, 0.3, -0.9);
    shape(pen, [0, -0.82, 0.38, -1, 0.46, -0.7, 0.36, -0.42, 0, -0.6], "#c6ced3", INK);
  });
}

const FIGURES = { mage, marksman, "warrior-mage": warriorMage, assassin, warrior };
