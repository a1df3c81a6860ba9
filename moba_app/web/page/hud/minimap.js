// The whole map, small.

import { DARK_TEAMS, INK, PAPER, TEAMS, box, emblem } from "../art/pen.js";
import { HERO, isStructure } from "../codes.js";
import { el } from "../dom.js";

const PIXELS = 8; // to a cell

export function minimap(field) {
  const { camera } = field;
  const [right, bottom] = [camera.halfWidth, camera.halfHeight];
  const node = el("canvas.minimap", { width: 2 * right * PIXELS, height: 2 * bottom * PIXELS });
  const pen = node.getContext("2d");
  let [ground, small] = [null, null];

  function update(moment, viewer) {
    if (ground !== field.ground) {
      ground = field.ground;
      small = new OffscreenCanvas(node.width, node.height);
      ground.draw(inCells(small.getContext("2d")));
    }
    inCells(pen).drawImage(small, -right, -bottom, 2 * right, 2 * bottom);
    if (viewer >= 0) field.fog.draw(pen);
    const units = moment.sides.flatMap((side, s) => side.units.map((unit) => [unit, s]));
    for (const [unit, s] of units.sort(([a], [b]) => b.id - a.id)) {
      if (isStructure(unit))
        box(pen, unit.x - 1, unit.y - 1, 2, 2, 0.3, DARK_TEAMS[s], TEAMS[s], 0.4);
      else if (unit.id === HERO) emblem(pen, s, unit.x, unit.y, 1.3, TEAMS[s], PAPER, 0.35);
      else emblem(pen, s, unit.x, unit.y, 0.55, TEAMS[s], INK, 0.1);
    }
    const [width, height] = [
      camera.width / camera.cell,
      Math.min(camera.free / camera.cell, 2 * bottom),
    ];
    box(pen, camera.x - width / 2, camera.y - height / 2, width, height, 0, null, "#ffffff88", 0.2);
  }

  function inCells(context) {
    context.setTransform(PIXELS, 0, 0, PIXELS, right * PIXELS, bottom * PIXELS);
    context.imageSmoothingQuality = context === pen ? "low" : "high";
    return context;
  }

  return { node, update };
}
