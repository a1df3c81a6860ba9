// What both live watching and replays offer: a pause, the speed, whose view, and the minds.

import { SIDES } from "../codes.js";
import { choices, el } from "../dom.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const VIEWS = ["blue", "all", "red"];

export class Spectator {
  speed = 1;
  view = "all";
  minds = true;

  /** `steps` are buttons to put on either side of the pause. */
  constructor({ onPause, onChange, steps = [], actions = [] }) {
    const set = (name, values) => (index) => {
      this[name] = values[index];
      onChange(name);
    };
    this.pause = el("button.pause", { onclick: onPause }, "Pause");
    const minds = el("button", { ariaPressed: true, title: "M" }, "Minds");
    minds.onclick = () => (minds.ariaPressed = this.minds = !this.minds);
    this.keys = { Space: onPause, KeyM: minds.onclick };
    this.node = el(
      ".spectator",
      el(
        ".row",
        steps[0],
        this.pause,
        steps[1],
        choices(
          ".speeds",
          SPEEDS.map((speed) => `${speed}×`),
          2,
          set("speed", SPEEDS),
        ),
      ),
      el(
        ".row",
        choices(".views", ["Blue's view", "All", "Red's view"], 1, set("view", VIEWS)),
        minds,
        actions,
      ),
    );
  }

  get viewer() {
    return SIDES.indexOf(this.view);
  }
}
