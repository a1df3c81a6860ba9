// Which part of the map the canvas shows. Places are in cells, from the map's centre.

import { clamp, mix } from "./codes.js";

const ROWS = 14.2; // between the bars at the top and the bottom
const LEAST_COLUMNS = 26; // a hero's sight, and a little more
const EASE_SECONDS = 0.16;

export class Camera {
  x = 0;
  y = 0;
  cell = 0; // CSS pixels

  constructor(stage) {
    this.halfWidth = stage.terrain[0].length;
    this.halfHeight = stage.terrain.length / 2;
  }

  resize(width, height, top, bottom) {
    Object.assign(this, { width, height, middle: (top + height - bottom) / 2 });
    this.free = Math.max(height - top - bottom, 100);
    this.nearest = Math.min(this.free / ROWS, width / LEAST_COLUMNS);
  }

  /** Move towards showing all of `places`, over `seconds` of real time. */
  follow(places, seconds) {
    if (!places.length) places = [this];
    const [xs, ys] = [places.map((place) => place.x), places.map((place) => place.y)];
    const [left, right] = [Math.min(...xs), Math.max(...xs)];
    const span = Math.min(right - left + 14, 2 * this.halfWidth + 2);
    const share = this.cell ? 1 - Math.exp(-seconds / EASE_SECONDS) : 1;
    this.cell = mix(this.cell, Math.min(this.nearest, this.width / span), share ** 1.3);
    const slackX = Math.max(this.halfWidth + 1 - this.width / this.cell / 2, 0);
    const slackY = Math.max(this.halfHeight - 0.9 - this.free / this.cell / 2, 0);
    const y = (Math.min(...ys) + Math.max(...ys)) / 2;
    this.x = mix(this.x, clamp((left + right) / 2, -slackX, slackX), share);
    this.y = mix(this.y, clamp(y, -slackY, slackY), share);
  }

  /** Make `pen` draw in cells, on a canvas with `density` pixels to a CSS pixel. */
  apply(pen, density) {
    const { x, y } = this.toScreen({ x: 0, y: 0 });
    pen.setTransform(this.cell * density, 0, 0, this.cell * density, x * density, y * density);
  }

  toScreen({ x, y }) {
    return {
      x: (x - this.x) * this.cell + this.width / 2,
      y: (y - this.y) * this.cell + this.middle,
    };
  }

  toMap({ x, y }) {
    return {
      x: (x - this.width / 2) / this.cell + this.x,
      y: (y - this.middle) / this.cell + this.y,
    };
  }
}
