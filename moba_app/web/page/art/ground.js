// The map, painted once: grass, the lane, bushes, fountains and the forest that walls it in.

import { INK, TEAMS, box, disc, emblem, faint, glow, line, oval, scatter, shape } from "./pen.js";

export const FOREST = "#12241d";
const MARGIN = 3; // cells of forest around the map
const LANE = 2; // half its width

/** What is drawn on the map at a place; beyond the map, a wall. */
export function cellAt({ terrain }, x, y) {
  const row = terrain[Math.floor(y + terrain.length / 2)];
  return row?.[row.length - 1 - Math.floor(Math.abs(x))] ?? "#";
}

export class Ground {
  constructor(stage, pixels) {
    this.stage = stage;
    this.right = stage.terrain[0].length + MARGIN;
    this.bottom = stage.terrain.length / 2 + MARGIN;
    this.image = new OffscreenCanvas(2 * this.right * pixels, 2 * this.bottom * pixels);
    const pen = this.image.getContext("2d", { alpha: false });
    pen.setTransform(pixels, 0, 0, pixels, this.right * pixels, this.bottom * pixels);
    pen.lineJoin = pen.lineCap = "round";
    pen.fillStyle = "#3f6b45";
    pen.fillRect(-this.right, -this.bottom, 2 * this.right, 2 * this.bottom);
    this.#each(".~+FTC", (x, y) => grass(pen, x, y));
    this.#lane(pen);
    this.#places(pen);
    this.#each("#", (x, y) => box(pen, x - 0.56, y - 0.4, 1.12, 1.15, 0.3, "#00000026"));
    this.#each("#", (x, y) => box(pen, x - 0.52, y - 0.52, 1.04, 1.04, 0.05, FOREST));
    this.#each("~", (x, y) => box(pen, x - 0.55, y - 0.55, 1.1, 1.1, 0.3, "#1c6b55"));
    this.#each("~", (x, y) => reeds(pen, x, y));
    this.#each("#", (x, y) => this.#wall(pen, x, y));
  }

  draw(pen) {
    pen.drawImage(this.image, -this.right, -this.bottom, 2 * this.right, 2 * this.bottom);
  }

  /** The middle of blue's cells with this mark. The pickup's lie on the centre line. */
  centreOf(mark) {
    const cells = [];
    this.#each(mark, (x, y) => x < 0 && cells.push({ x, y }));
    const mean = (axis) => cells.reduce((sum, cell) => sum + cell[axis], 0) / (cells.length || 1);
    return { x: mark === "+" ? 0 : mean("x"), y: mean("y") };
  }

  #each(marks, visit) {
    for (let y = 0.5 - this.bottom; y < this.bottom; y++) {
      for (let x = 0.5 - this.right; x < this.right; x++) {
        if (marks.includes(cellAt(this.stage, x, y))) visit(x, y);
      }
    }
  }

  #lane(pen) {
    for (let x = -this.right; x < this.right; x += 0.7) {
      for (const sign of [-1, 1]) {
        disc(pen, x, sign * (LANE - 0.4), 0.45 + 0.3 * scatter(x, sign), "#7a7554");
      }
    }
    box(pen, -this.right, 0.3 - LANE, 2 * this.right, 2 * LANE - 0.6, 0, "#7a7554");
    for (let row = 0; row < 5; row++) {
      for (let x = -this.right + (row % 2) * 0.5; x < this.right; x += 1) {
        const [luck, y] = [scatter(x, row), -1.8 + row * 0.73];
        if (luck < (row % 4 ? 0.12 : 0.45)) continue;
        const stone = ["#87826a", "#8e8970", "#817d66"][Math.floor(scatter(row, x) * 3)];
        box(pen, x + luck * 0.08, y, 0.88, 0.63, 0.16, stone, "#6a664c", 0.03);
      }
    }
    disc(pen, 0, 0, 1.7, "#8b866e", "#6a664c", 0.08);
    disc(pen, 0, 0, 1.25, null, "#a09a7e", 0.07);
    shape(pen, [0, -0.85, -0.6, -0.15, 0, 0.85], faint(TEAMS[0], 0.3));
    shape(pen, [0, -0.85, 0.6, -0.15, 0, 0.85], faint(TEAMS[1], 0.3));
  }

  #places(pen) {
    const [fountain, radius] = [this.centreOf("F"), this.stage.fountain_radius];
    TEAMS.forEach((colour, s) => {
      const x = fountain.x * (1 - 2 * s);
      disc(pen, x, fountain.y, radius, "#5d6672", "#3b424c", 0.16);
      glow(pen, x, fountain.y, radius, colour, 0.75);
      for (const share of [0.4, 0.75]) {
        emblem(pen, s, x, fountain.y, radius * share, null, faint(colour, 0.8), 0.07);
      }
      for (const pad of [this.centreOf("T"), this.centreOf("C")]) {
        const left = pad.x * (1 - 2 * s) - 1.05;
        box(pen, left, pad.y - 1.05, 2.1, 2.1, 0.35, "#666c70", "#40464b", 0.1);
      }
    });
    disc(pen, 0, this.centreOf("+").y, 0.62, "#666c70", "#40464b", 0.08);
  }

  #wall(pen, x, y) {
    const open = (dx, dy) => cellAt(this.stage, x + dx, y + dy) !== "#";
    if ((open(-1, 0) && open(1, 0)) || (open(0, -1) && open(0, 1))) return rock(pen, x, y);
    const depth = Math.max(Math.abs(x) - this.right, Math.abs(y) - this.bottom) + MARGIN;
    pen.globalAlpha = Math.min(1, 0.9 - depth / MARGIN);
    tree(pen, x + 0.24 * scatter(x, y) - 0.12, y + 0.2 * scatter(y, x) - 0.15);
    pen.globalAlpha = 1;
  }
}

function grass(pen, x, y) {
  const [a, b] = [scatter(x, y, 1), scatter(x, y, 2)];
  oval(pen, x + a - 0.5, y + b - 0.5, 0.6 + a, 0.4 + b / 2, a < 0.5 ? "#5c8a4a22" : "#2a523b22");
  const [left, top] = [x + b - 0.5, y + a - 0.5];
  if (scatter(x, y, 3) < 0.5) {
    line(pen, [left - 0.1, top - 0.14, left, top, left + 0.08, top - 0.18], "#679556", 0.035);
  } else if (scatter(x, y, 4) < 0.16) {
    disc(pen, left, top, 0.05, a < 0.5 ? "#e6e2b8" : "#c9b4e0");
  }
}

function reeds(pen, x, y) {
  for (let blade = 0; blade < 12; blade++) {
    const [left, foot] = [x + scatter(x, y, blade) - 0.5, y - 0.35 + blade * 0.078];
    const lean = (scatter(y, x, blade) - 0.5) * 0.4;
    const colour = ["#2f9c74", "#48b583", "#238061"][blade % 3];
    shape(pen, [left - 0.09, foot, left + lean, foot - 0.55, left + 0.09, foot], colour);
  }
}

function tree(pen, x, y) {
  const [size, kind] = [0.52 + 0.14 * scatter(x, y, 5), Math.floor(scatter(x, y, 6) * 3)];
  disc(pen, x, y, size, ["#1b3a2b", "#1f4030", "#1a372f"][kind], "#0e1d17", 0.04);
  disc(pen, x - 0.1, y - 0.14, size * 0.66, ["#254c35", "#2a5338", "#22483b"][kind]);
  disc(pen, x - 0.17, y - 0.24, size * 0.3, ["#2f5c3d", "#376541", "#2c5846"][kind]);
}

function rock(pen, x, y) {
  box(pen, x - 0.53, y - 0.5, 1.06, 1.03, 0.18, "#4a5158", INK, 0.04);
  box(pen, x - 0.5, y - 0.62, 1, 0.85, 0.2, "#767e84", "#394047", 0.04);
  const crack = 0.3 * scatter(x, y) - 0.15;
  line(pen, [x + crack, y - 0.5, x, y - 0.2, x + 0.2 - crack, y], "#5a6268", 0.04);
}
