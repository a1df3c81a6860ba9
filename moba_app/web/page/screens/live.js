// A game that the server is running: a person's own, or one to watch.

import { clamp } from "../codes.js";
import { el, setText } from "../dom.js";
import { card, controlsList, endingCard } from "../hud/cards.js";
import { Spectator } from "../hud/spectator.js";
import { Input } from "../input.js";
import { Theatre, everyFrame, onKeys } from "../theatre.js";

const ENDING_SECONDS = 1.2; // to see the crystal fall

/** Returns its node, and what to do with each type of message from the server. */
export function liveScreen(table, send, signal) {
  const guide = table.playing && { aims: [], goal: null, quarry: null, held: null, hovered: null };
  const pictures = [];
  let [paused, over, began, takes] = [false, false, 0, 1];
  const pause = (wanted = !paused) => over || send({ type: "pause", paused: wanted });
  const rematch = () => send({ type: "start", ...table.chosen });
  const leave = () => send({ type: "leave" });

  const watch = () => send({ type: "watch", view: spectator.view, speed: spectator.speed });
  const spectator =
    !guide &&
    new Spectator({
      onPause: () => pause(),
      onChange: watch,
      actions: el("button", { onclick: leave }, "Leave"),
    });
  const corner = el(
    ".corner",
    el("button", { onclick: () => pause(true) }, "Pause and controls ", el("kbd", "Esc")),
  );
  const theatre = new Theatre(table, { guide, corner, spectator });
  const obeyed = (message) => ((paused || over) && !["steer", "point"].includes(message.type) ? null : send(message));
  const input = guide && new Input(theatre, obeyed, signal);
  if (spectator) watch();

  const toggle = (event) => event.repeat || pause();
  onKeys(signal, { Escape: toggle, KeyP: toggle, ...spectator.keys });
  document.addEventListener("visibilitychange", () => guide && document.hidden && pause(true), {
    signal,
  });
  everyFrame(signal, (now, elapsed) => {
    if (!theatre.to) return;
    const linger = over ? clamp(now - began - takes, 0, ENDING_SECONDS) : 0;
    theatre.draw(clamp((now - began) / takes, 0, 1), elapsed, linger);
    if (input) input.update(now);
  });

  const handlers = {
    picture(message) {
      const { picture } = message;
      const follows = pictures.length && picture.seconds > pictures.at(-1).seconds;
      const from = follows ? pictures.at(-1) : picture;
      if (!follows) pictures.pop();
      pictures.push(picture);
      if (guide) pictures.splice(0, pictures.length - 1);
      [began, takes] = [performance.now() / 1000, message.takes];
      if (guide)
        Object.assign(guide, { aims: message.aims, goal: message.goal, quarry: message.quarry });
      theatre.advance(from, picture, pictures);
    },
    aims: ({ aims }) => (guide.aims = aims),
    notice: ({ text }) => theatre.announce(text),
    pause(message) {
      paused = message.paused;
      if (spectator) return setText(spectator.pause, paused ? "Play" : "Pause");
      const actions = { Resume: () => pause(false), Rematch: rematch, "Change heroes": leave };
      theatre.cover(paused ? card("Paused", controlsList(), actions) : null);
    },
    ending(ending) {
      over = true;
      const replay = ending.replay && { "Watch the replay": () => (location.hash = ending.replay) };
      const actions = { Rematch: rematch, ...replay, "Change heroes": leave };
      const show = () => signal.aborted || theatre.cover(endingCard(table, ending, actions));
      setTimeout(show, paused ? 0 : 1000 * ENDING_SECONDS);
    },
  };
  return { node: theatre.node, handlers };
}
