// The canvas: one moment of the game, in layers from the ground up.

import { drawBar } from "./art/bars.js";
import { drawEffect } from "./art/effects.js";
import { Fog } from "./art/fog.js";
import { FOREST, Ground, cellAt } from "./art/ground.js";
import { drawAttention, drawOrders, drawReach } from "./art/guides.js";
import { drawCross } from "./art/icons.js";
import { drawArea, drawShot } from "./art/missiles.js";
import { LEAF, glow, placed } from "./art/pen.js";
import { drawAfflictions, drawHero, drawMinion, drawStructure } from "./art/units.js";
import { Camera } from "./camera.js";
import { AREA, HERO, TOWER, isStructure, unitOf } from "./codes.js";
import { el } from "./dom.js";

const MOST_GROUND_PIXELS = 96; // to a cell
const SWING_SECONDS = 0.4;

export class Field {
  canvas = el("canvas.field");
  #pen = this.canvas.getContext("2d", { alpha: false });
  #size = "";

  constructor({ stage, cards }) {
    Object.assign(this, { stage, cards, camera: new Camera(stage) });
  }

  /** `top` and `bottom` are the CSS pixels that the bars cover. */
  fit(top, bottom) {
    const size = [innerWidth, innerHeight, devicePixelRatio, top, bottom].join();
    if (size === this.#size) return;
    this.#size = size;
    this.canvas.width = innerWidth * devicePixelRatio;
    this.canvas.height = innerHeight * devicePixelRatio;
    this.camera.resize(innerWidth, innerHeight, top, bottom);
    const pixels = Math.min(Math.ceil(this.camera.nearest * devicePixelRatio), MOST_GROUND_PIXELS);
    this.ground = new Ground(this.stage, Math.max(pixels, 1));
    this.fog = new Fog(this.stage, this.ground);
    this.pickup = this.ground.centreOf("+");
  }

  /** `viewer` is the side whose fog is shown, or -1. `guide` is a person's; see `drawOrders`. */
  draw(moment, events, { viewer, guide, minds }) {
    const [pen, { seconds, sides }] = [this.#pen, moment];
    const roles = this.cards.map((card) => card.role);
    pen.resetTransform();
    pen.fillStyle = FOREST;
    pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
    pen.lineJoin = pen.lineCap = "round";
    this.camera.apply(pen, devicePixelRatio);
    this.ground.draw(pen);
    if (viewer >= 0) {
      this.fog.update(sides[viewer].units);
      this.fog.draw(pen);
    }
    if (moment.pickup) {
      glow(pen, 0, this.pickup.y, 1.1, LEAF);
      const y = this.pickup.y - 0.2 + 0.08 * Math.sin(seconds * 3);
      placed(pen, { y, wide: 0.6 }, () => drawCross(pen));
    }
    for (const s of [0, 1]) drawReach(pen, moment, s, this.stage);
    if (guide) drawOrders(pen, moment, this.cards[0], guide);

    const all = (part) => sides.flatMap((side, s) => side[part].map((thing) => [thing, s]));
    const units = all("units").sort(([a], [b]) => a.y - b.y);
    for (const [missile, s] of all("missiles")) {
      if (missile.delivery === AREA) drawArea(pen, missile, s, roles[s], seconds);
    }
    for (const [unit, s] of units) this.#unit(unit, s, moment, events);
    for (const [missile, s] of all("missiles")) drawShot(pen, missile, s, roles[s]);
    if (minds) for (const s of [0, 1]) drawAttention(pen, moment, s);
    for (const [unit, s] of units.sort(([a], [b]) => b.id - a.id)) {
      drawBar(pen, unit, s, sides[s].hero, guide && s ? sides[0].hero.damage : 0);
      drawAfflictions(pen, unit, seconds);
    }
    for (const event of events) drawEffect(pen, event, seconds, this.cards[event.side]);
  }

  #unit(unit, s, { seconds, share, sides }, events) {
    const { hero } = sides[s];
    if (isStructure(unit)) {
      const hides = (hero) =>
        hero && Math.abs(hero.x - unit.x) < 1.3 && hero.y < unit.y && hero.y > unit.y - 3;
      this.#pen.globalAlpha = sides.some((side) => hides(unitOf(side, HERO))) ? 0.45 : 1;
      drawStructure(this.#pen, unit, s, { seconds, guarded: unitOf(sides[s], TOWER) });
      this.#pen.globalAlpha = 1;
      return;
    }
    if (unit.id !== HERO) return drawMinion(this.#pen, unit, s, { seconds, share });
    const cast = events.findLast((event) => event.kind === "cast" && event.side === s);
    const age = cast ? (seconds - cast.born) / SWING_SECONDS : 1;
    const swing = age < 1 ? -Math.sin(2 * Math.PI * age) : 0; // back, and then forward
    const hidden = hero.veiled || cellAt(this.stage, unit.x, unit.y) === "~";
    drawHero(this.#pen, unit, s, { hero, role: this.cards[s].role, seconds, swing, hidden });
  }
}
