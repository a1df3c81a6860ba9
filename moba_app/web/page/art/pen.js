// Colours, and the few shapes that all the art is made of. Lengths are in cells.

// Blue and orange stay apart with any kind of colour vision. Shapes differ too: round and spiked.
export const TEAMS = ["#56b4e9", "#f0783c"];
export const DARK_TEAMS = ["#1f5f8f", "#93401a"];
export const PALE_TEAMS = ["#cdeeff", "#ffdcc2"];
export const [INK, PAPER, GOLD] = ["#10141a", "#f2f0e6", "#f5d547"];
export const [MANA, LEAF, MARK] = ["#a99bff", "#6fe3a5", "#ff8ae0"];
export const TURN = 2 * Math.PI;

export const faint = (colour, opacity) =>
  colour +
  Math.round(255 * Math.min(Math.max(opacity, 0), 1))
    .toString(16)
    .padStart(2, "0");

export function paint(pen, fill, stroke, width = 0.05) {
  if (fill) {
    pen.fillStyle = fill;
    pen.fill();
  }
  if (stroke) {
    pen.strokeStyle = stroke;
    pen.lineWidth = width;
    pen.stroke();
  }
}

export function oval(pen, x, y, rx, ry, ...style) {
  pen.beginPath();
  pen.ellipse(x, y, Math.max(rx, 0), Math.max(ry, 0), 0, 0, TURN);
  paint(pen, ...style);
}

export const disc = (pen, x, y, radius, ...style) => oval(pen, x, y, radius, radius, ...style);

export function arc(pen, x, y, radius, from, to, stroke, width) {
  pen.beginPath();
  pen.arc(x, y, Math.max(radius, 0), from, to);
  paint(pen, null, stroke, width);
}

export function box(pen, x, y, width, height, corner, ...style) {
  pen.beginPath();
  pen.roundRect(x, y, width, height, corner);
  paint(pen, ...style);
}

function trace(pen, points) {
  pen.beginPath();
  for (let at = 0; at < points.length; at += 2) pen.lineTo(points[at], points[at + 1]);
}

/** `points` is x, y, x, y and so on. */
export function shape(pen, points, ...style) {
  trace(pen, points);
  pen.closePath();
  paint(pen, ...style);
}

export function line(pen, points, stroke, width) {
  trace(pen, points);
  paint(pen, null, stroke, width);
}

export function star(pen, x, y, spikes, outer, inner, turn, ...style) {
  const points = Array.from({ length: 2 * spikes }, (_, at) => {
    const [angle, radius] = [turn + (at * Math.PI) / spikes, at % 2 ? inner : outer];
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
  shape(pen, points.flat(), ...style);
}

/** A side's sign: a circle for blue, and a spiked one for red. */
export function emblem(pen, side, x, y, radius, ...style) {
  if (side) star(pen, x, y, 8, radius * 1.2, radius * 0.85, 0, ...style);
  else disc(pen, x, y, radius, ...style);
}

export function glow(pen, x, y, radius, colour, opacity = 0.6) {
  const gradient = pen.createRadialGradient(x, y, 0, x, y, Math.max(radius, 0));
  gradient.addColorStop(0, faint(colour, opacity));
  gradient.addColorStop(1, faint(colour, 0));
  disc(pen, x, y, radius, gradient);
}

/** Run `draw` with the origin moved, and then turned and scaled. */
export function placed(pen, { x = 0, y = 0, turn = 0, wide = 1, tall = Math.abs(wide) }, draw) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(turn);
  pen.scale(wide, tall);
  draw();
  pen.restore();
}

export function label(pen, text, x, y, size, colour) {
  // Browsers round a font that is under a pixel high, so it is drawn large and scaled down.
  placed(pen, { x, y, wide: size / 20 }, () => {
    pen.font = "bold 20px system-ui, sans-serif";
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineWidth: 4 });
    Object.assign(pen, { strokeStyle: INK, fillStyle: colour });
    pen.strokeText(text, 0, 0);
    pen.fillText(text, 0, 0);
  });
}

/** A number in [0, 1) that depends only on its arguments. */
export function scatter(a, b, c = 0) {
  const x = Math.sin(a * 127.1 + b * 311.7 + c * 74.7) * 43758.5453;
  return x - Math.floor(x);
}
