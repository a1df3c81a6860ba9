// A game on the screen, live or replayed: the field, and the bars above and below it.

import { LONGEST_EFFECT } from "./art/effects.js";
import { Blender } from "./blend.js";
import { HERO, SIDES, unitOf } from "./codes.js";
import { clock, el, setText } from "./dom.js";
import { eventsBetween } from "./events.js";
import { Field } from "./field.js";
import { mindPanel } from "./hud/mind.js";
import { minimap } from "./hud/minimap.js";
import { heroStatus } from "./hud/status.js";

const LOOK_AHEAD = 2; // cells, towards the enemy's base

export class Theatre {
  #blender = new Blender();
  #events = [];
  #drawn = null;
  #banner = el(".banner", { role: "status" });
  #overlay = el(".overlay");
  #score = [el("b.blue"), el("time"), el("b.red")];

  /** A person's game has a `guide` and a `corner`, and any other a `spectator`. */
  constructor(heading, { guide, corner, spectator, timeline }) {
    Object.assign(this, { heading, guide, spectator, field: new Field(heading) });
    const onHover = guide && ((button) => (guide.held = button));
    this.statuses = [heroStatus(heading, 0, onHover), heroStatus(heading, 1)];
    this.minimap = minimap(this.field);
    this.minds = spectator ? [mindPanel(0), mindPanel(1)] : [];
    const [blue, red] = this.statuses.map((status) => status.node);
    const score = el(".score", this.#score);
    this.top = el(
      "header",
      guide ? corner : blue,
      guide ? score : el(".centre", this.minimap.node, score),
      red,
    );
    this.bottom = guide
      ? el("footer.playing", el("div"), blue, this.minimap.node)
      : el("footer.watching", timeline, this.minds[0].node, spectator.node, this.minds[1].node);
    this.node = el(
      "main.theatre",
      this.field.canvas,
      this.top,
      this.bottom,
      this.#banner,
      this.#overlay,
    );
  }

  /** Begin the step `from` one picture `to` the next. After a jump, pass the same one twice. */
  advance(from, to, pictures) {
    const recent = (event) => from !== to && event.born > to.seconds - LONGEST_EFFECT;
    const fresh = from === to ? [] : eventsBetween(from, to);
    this.#events = [...this.#events.filter(recent), ...fresh];
    Object.assign(this, { from, to, pictures });
    for (const event of fresh) if (event.kind === "news") this.announce(this.#news(event), event);
    this.statuses.forEach((status, s) => status.update(to.sides[s]));
    const texts = [to.sides[0].hero.kills, clock(to.seconds), to.sides[1].hero.kills];
    this.#score.forEach((node, at) => setText(node, texts[at]));
    this.node.classList.toggle("mourning", Boolean(this.guide) && to.sides[0].hero.respawn > 0);
    this.#drawn = this.mindsShown = null;
  }

  /**
   * Draw the step at a `share` of its way, `elapsed` real seconds after the last frame.
   * After a game's last step, its effects play on for `linger` seconds.
   */
  draw(share, elapsed, linger = 0) {
    const { field, guide, spectator } = this;
    const viewer = spectator ? spectator.viewer : 0;
    this.moment = this.#blender.blend(this.from, this.to, share);
    this.moment.seconds += linger;
    field.fit(this.top.offsetHeight, this.bottom.offsetHeight);
    const heroes = this.moment.sides.map((side) => unitOf(side, HERO));
    const own = heroes[viewer] && {
      x: heroes[viewer].x + LOOK_AHEAD * (1 - 2 * viewer),
      y: heroes[viewer].y,
    };
    field.camera.follow((viewer < 0 ? heroes : [own]).filter(Boolean), elapsed);
    const { x, y, cell, width, height, free } = field.camera;
    const frame = [x, y, cell, width, height, free, devicePixelRatio].map((value) =>
      value.toFixed(3),
    );
    const look = JSON.stringify([frame, share, linger, viewer, guide, spectator?.minds]);
    if (look === this.#drawn) return; // a paused game costs no battery
    this.#drawn = look;
    field.draw(this.moment, this.#events, { viewer, guide, minds: spectator?.minds });
    this.minimap.update(this.moment, viewer);
    if (spectator && this.mindsShown !== spectator.minds) {
      this.mindsShown = spectator.minds;
      for (const panel of this.minds) panel.update(this.to, this.pictures, spectator.minds);
    }
  }

  /** A line that fades. One without an event is a small notice. */
  announce(text, event) {
    const gainer = event && (event.what === "kill" ? event.side : 1 - event.side);
    this.#banner.replaceChildren(el(event ? `p.${SIDES[gainer]}` : "p.notice", text));
  }

  /** Lay a card over the game, or take it away. */
  cover(card) {
    this.#overlay.replaceChildren(card ?? "");
  }

  #news({ what, side }) {
    const lines = this.guide
      ? {
          kill: ["Enemy slain", "You were slain"],
          tower: ["Your tower has fallen", "Enemy tower destroyed"],
        }
      : {
          kill: ["Blue slays red", "Red slays blue"],
          tower: ["Blue's tower has fallen", "Red's tower has fallen"],
        };
    return lines[what][side];
  }
}

/** Call `draw(now, elapsed)`, in seconds, before each frame until `signal` aborts. */
export function everyFrame(signal, draw) {
  let last = performance.now() / 1000;
  requestAnimationFrame(function frame() {
    if (signal.aborted) return;
    requestAnimationFrame(frame);
    const now = performance.now() / 1000;
    draw(now, Math.min(now - last, 0.25));
    last = now;
  });
}

/** Run `keys[event.code]` on each press that is not a shortcut of the browser's. */
export function onKeys(signal, keys) {
  const press = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!Object.hasOwn(keys, event.code)) return;
    event.preventDefault();
    keys[event.code](event);
  };
  addEventListener("keydown", press, { signal });
}
