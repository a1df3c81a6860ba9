// Darkness over all that a side's units cannot see.

import { disc } from "./pen.js";

const PIXELS = 4; // to a cell; stretching them softens the edge

export class Fog {
  constructor(stage, ground) {
    Object.assign(this, { stage, ground });
    this.image = new OffscreenCanvas(2 * ground.right * PIXELS, 2 * ground.bottom * PIXELS);
    this.pen = this.image.getContext("2d");
    this.pen.setTransform(PIXELS, 0, 0, PIXELS, ground.right * PIXELS, ground.bottom * PIXELS);
  }

  update(units) {
    const { pen, ground } = this;
    pen.globalCompositeOperation = "copy";
    pen.fillStyle = "#070c1899";
    pen.fillRect(-ground.right, -ground.bottom, 2 * ground.right, 2 * ground.bottom);
    pen.globalCompositeOperation = "destination-out";
    for (const { x, y, kind } of units) {
      for (const more of [0.5, 0, -0.5]) {
        disc(pen, x, y, (this.stage.sight[kind] ?? 0) + more, more < 0 ? "#000" : "#0007");
      }
    }
  }

  draw(pen) {
    const { right, bottom } = this.ground;
    pen.drawImage(this.image, -right, -bottom, 2 * right, 2 * bottom);
  }
}
