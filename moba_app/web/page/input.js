// A person's mouse and keys, as commands. The server turns those into actions.

import { HERO, RECALL, SKILL_1, SUMMONER, gap, isStructure } from "./codes.js";
import { onKeys } from "./theatre.js";

// By position, so that Q W E lie in a row on any layout.
const BUTTONS = {
  KeyQ: SKILL_1,
  KeyW: SKILL_1 + 1,
  KeyE: SKILL_1 + 2,
  KeyD: SUMMONER,
  KeyB: RECALL,
};
const ORDERS = {
  KeyA: { type: "attack", unit: "farm" },
  Space: { type: "attack", unit: HERO },
  KeyS: { type: "stop" },
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const POINT_SECONDS = 1 / 30;
const DRAG_SECONDS = 0.2;

export class Input {
  #mouse = null; // on the screen; null while the keyboard alone is in use
  #arrows = new Set();
  #pointed = { at: "", when: 0 };
  #draggedAt = null;

  constructor(theatre, send, signal) {
    Object.assign(this, { theatre, send, guide: theatre.guide });
    const on = (target, type, handle) => target.addEventListener(type, handle, { signal });
    on(window, "contextmenu", (event) => event.preventDefault());
    on(window, "pointermove", (event) => this.#track(event));
    on(window, "pointerup", () => (this.#draggedAt = null));
    on(window, "keyup", (event) => this.#release(event.code));
    on(window, "blur", () => this.letGo());
    // A left click does the same, for trackpads.
    on(theatre.field.canvas, "mousedown", (event) => this.#click(event));
    on(theatre.minimap.node, "mousedown", (event) => this.#clickMinimap(event));
    const press = (event) => event.repeat || this.#press(event);
    const codes = [BUTTONS, ORDERS, ARROWS].flatMap(Object.keys);
    onKeys(signal, Object.fromEntries(codes.map((code) => [code, press])));
  }

  /** Call it each frame: the place under a still mouse moves with the camera. */
  update(now) {
    const at = this.#cursor();
    this.guide.hovered = at && this.#enemyAt(at)?.id;
    this.theatre.field.canvas.classList.toggle("hostile", Number.isInteger(this.guide.hovered));
    if (String(at) !== this.#pointed.at && now > this.#pointed.when + POINT_SECONDS) {
      this.#pointed = { at: String(at), when: now };
      this.send({ type: "point", at });
    }
    if (at && this.#draggedAt !== null && now > this.#draggedAt + DRAG_SECONDS) {
      this.#draggedAt = now - DRAG_SECONDS / 2;
      this.send({ type: "go", to: at });
    }
  }

  letGo() {
    this.#arrows.clear();
    this.#draggedAt = this.guide.held = null;
    this.#steer();
  }

  #track({ clientX, clientY }) {
    this.#mouse = { x: clientX, y: clientY };
  }

  #cursor() {
    const { camera } = this.theatre.field;
    if (!this.#mouse || !camera.cell) return null;
    const { x, y } = camera.toMap(this.#mouse);
    return [x, y].map((value) => Math.round(100 * value) / 100);
  }

  #enemyAt([x, y]) {
    const miss = (unit) => {
      const [lift, size] = isStructure(unit)
        ? [0.6, 1.7]
        : unit.id === HERO
          ? [0.5, 1.05]
          : [0.1, 0.65];
      return gap({ x, y: y + lift }, unit) / size;
    };
    const units = this.theatre.moment?.sides[1].units.filter(
      (unit) => unit.alive && miss(unit) < 1,
    );
    return units?.sort((a, b) => miss(a) - miss(b))[0];
  }

  #click(event) {
    this.#track(event);
    const at = this.#cursor();
    if (!at) return;
    const enemy = this.#enemyAt(at);
    this.#draggedAt = enemy ? null : performance.now() / 1000;
    this.send(enemy ? { type: "attack", unit: enemy.id } : { type: "go", to: at });
  }

  #clickMinimap({ offsetX, offsetY, target }) {
    const { halfWidth, halfHeight } = this.theatre.field.camera;
    const [x, y] = [offsetX / target.clientWidth, offsetY / target.clientHeight];
    this.send({ type: "go", to: [(2 * x - 1) * halfWidth, (2 * y - 1) * halfHeight] });
  }

  #press({ code, shiftKey }) {
    if (code in ORDERS) return this.send(ORDERS[code]);
    if (code in ARROWS) {
      this.#mouse = null;
      this.#arrows.add(code);
      return this.#steer();
    }
    if (shiftKey) this.guide.held = this.aiming = BUTTONS[code];
    else this.#cast(BUTTONS[code]);
  }

  #release(code) {
    if (this.#arrows.delete(code)) this.#steer();
    if (code in BUTTONS && BUTTONS[code] === this.aiming) {
      if (this.guide.held === this.aiming) this.#cast(this.aiming);
      this.guide.held = this.aiming = null;
    }
  }

  #cast(button) {
    this.send({ type: "cast", button, at: this.#cursor() });
  }

  #steer() {
    const sum = (axis) => [...this.#arrows].reduce((total, code) => total + ARROWS[code][axis], 0);
    this.send({ type: "steer", x: sum(0), y: sum(1) });
  }
}
