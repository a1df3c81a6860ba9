// What a model makes of the game: its buttons' probabilities, and its value over time.

import { PAPER, TEAMS, disc, line } from "../art/pen.js";
import { SIDES } from "../codes.js";
import { el, setShare, setText } from "../dom.js";

const BUTTONS = ["wait", "move", "atk", "Q", "W", "E", "D", "B"];
const [WIDTH, HEIGHT, INSET] = [400, 160, 10];
const LEAST_SECONDS = 30;

export function mindPanel(s) {
  const columns = BUTTONS.map((name) => el(".chance", el("span"), el(".column"), el("span", name)));
  const [chart, value] = [el("canvas.value", { width: WIDTH, height: HEIGHT }), el("b")];
  const node = el(
    `.mind.${SIDES[s]}`,
    el("figure", el("figcaption", "Buttons, %"), el(".chances", columns)),
    el("figure", el("figcaption", "Value over time ", value), chart),
  );

  /** `pictures` are all that are known, which in a replay includes those to come. */
  function update(picture, pictures, shown) {
    const { mind } = picture.sides[s];
    node.classList.toggle("absent", !(mind && shown));
    if (!(mind && shown)) return;
    columns.forEach((column, button) => {
      const chance = mind.buttons[button];
      column.classList.toggle("masked", chance < 0);
      setShare(column, chance);
      setText(column.firstChild, chance < 0 ? "–" : Math.round(100 * chance));
    });
    setText(value, mind.value.toFixed(2));
    drawValue(
      chart.getContext("2d"),
      picture,
      pictures.filter((each) => each.sides[s].mind),
    );
  }

  function drawValue(pen, now, pictures) {
    const valueOf = (picture) => picture.sides[s].mind.value;
    const most = pictures.reduce((most, picture) => Math.max(most, Math.abs(valueOf(picture))), 1);
    const start = pictures[0].seconds;
    const length = Math.max(pictures.at(-1).seconds - start, LEAST_SECONDS);
    const place = (picture) => [
      INSET + ((WIDTH - 2 * INSET) * (picture.seconds - start)) / length,
      HEIGHT / 2 - ((HEIGHT / 2 - INSET) * valueOf(picture)) / most,
    ];
    const stride = Math.ceil(pictures.length / WIDTH);
    pen.clearRect(0, 0, WIDTH, HEIGHT);
    pen.lineJoin = "round";
    line(pen, [0, HEIGHT / 2, WIDTH, HEIGHT / 2], "#ffffff44", 2);
    line(pen, pictures.filter((_, at) => at % stride === 0).flatMap(place), TEAMS[s], 3);
    disc(pen, ...place(now), 6, PAPER);
    Object.assign(pen, { font: "20px system-ui, sans-serif", fillStyle: "#9aa5b1" });
    pen.fillText(`+${most.toFixed(1)}`, 6, 22);
    pen.fillText(`−${most.toFixed(1)}`, 6, HEIGHT - 8);
  }

  return { node, update };
}
