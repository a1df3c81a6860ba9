// The cards that lie over the game: the controls, the ending, and any other message.

import { CRYSTAL, SIDES, TOWER, unitOf } from "../codes.js";
import { clock, el, nameTag } from "../dom.js";
import { portrait } from "./status.js";

const CONTROLS = [
  [["Right-click"], "move, or attack"],
  [["Q", "W", "E"], "cast at the cursor"],
  [["Shift"], "+ a skill: hold to aim"],
  [["D"], "summoner spell"],
  [["B"], "recall"],
  [["Esc"], "pause"],
  [["Arrows"], "move; skills then aim themselves"],
  [["A"], "attack the weakest minion"],
  [["Space"], "attack the hero"],
  [["S"], "stop"],
];

export const controlsList = () =>
  el(
    "ul.controls",
    CONTROLS.map(([keys, text]) =>
      el(
        "li",
        keys.map((key) => el("kbd", key)),
        ` ${text}`,
      ),
    ),
  );

/** `actions` maps each button's words to what it does. The first is the usual choice. */
export function card(title, body, actions = {}) {
  const buttons = Object.entries(actions).map(([words, onclick], at) =>
    el(at ? "button" : "button.main", { onclick }, words),
  );
  requestAnimationFrame(() => buttons[0]?.focus({ preventScroll: true }));
  return el(
    ".veil",
    el(
      ".card",
      { role: "dialog", ariaLabel: title },
      el("h2", title),
      body,
      el(".actions", buttons),
    ),
  );
}

const health = (side, id) => {
  const unit = unitOf(side, id);
  return unit?.alive ? `${Math.ceil((100 * unit.health) / unit.max_health)}%` : "fallen";
};

const STATISTICS = {
  Kills: ({ hero }) => hero.kills,
  "Last hits": ({ hero }) => hero.last_hits,
  Gold: ({ hero }) => Math.floor(hero.gold),
  Level: ({ hero }) => hero.level,
  "Skills that hit": ({ hero }) => `${hero.hits} of ${hero.shots}`,
  Tower: (side) => health(side, TOWER),
  Crystal: (side) => health(side, CRYSTAL),
};

export function endingCard(
  { cards, players, playing },
  { winner, finished, picture, note },
  actions,
) {
  const titles = playing ? ["Victory", "Defeat"] : ["Blue wins", "Red wins"];
  const heading = (s) =>
    el(`th.${SIDES[s]}`, portrait(cards[s], s), nameTag(playing && !s ? "you" : players[s]));
  const rows = Object.entries(STATISTICS).map(([name, read]) =>
    el("tr", el("td", read(picture.sides[0])), el("th", name), el("td", read(picture.sides[1]))),
  );
  const table = el(
    "table.statistics",
    el("tr", heading(0), el("th", clock(picture.seconds)), heading(1)),
    rows,
  );
  return card(
    titles[SIDES.indexOf(winner)] ?? (finished === false ? "Left unfinished" : "Draw"),
    [table, el("p.note", note)],
    actions,
  );
}
