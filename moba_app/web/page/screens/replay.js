// The replay viewer.

import { SIDES, clamp } from "../codes.js";
import { clock, el, setText } from "../dom.js";
import { card, endingCard } from "../hud/cards.js";
import { Spectator } from "../hud/spectator.js";
import { Theatre, everyFrame, onKeys } from "../theatre.js";

const JUMP_SECONDS = 5;

async function fetchReel(token, view) {
  const response = await fetch(`replays/${encodeURIComponent(token)}/${view}`);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** `onBack` is null if there is nowhere to go back to. */
export async function replayScreen(token, onBack, signal) {
  const reel = await fetchReel(token, "all");
  const views = { all: reel.pictures };
  const last = reel.pictures.length - 1;
  const step = last ? reel.pictures[1].seconds - reel.pictures[0].seconds : 1;
  let [pictures, position, shown, paused] = [reel.pictures, 0, -1, false]; // counted in pictures

  function setPaused(wanted) {
    paused = wanted;
    if (!paused && position >= last) seek(0);
    setText(spectator.pause, paused ? "Play" : "Pause");
  }

  function seek(to) {
    position = clamp(to, 0, last);
    theatre.cover(null);
  }

  const nudge = (by) => (setPaused(true), seek(Math.round(position) + by));

  async function changeView() {
    const { view } = spectator;
    try {
      views[view] ??= (await fetchReel(token, view)).pictures;
    } catch (error) {
      return theatre.cover(card("This view cannot be shown", el("p", error.message), close));
    }
    if (view === spectator.view) [pictures, shown] = [views[view], -1];
  }

  const close = { Close: () => theatre.cover(null) };
  const slider = el("input", { type: "range", max: last, value: 0, ariaLabel: "Timeline" });
  slider.oninput = () => seek(slider.valueAsNumber);
  const spectator = new Spectator({
    onPause: () => setPaused(!paused),
    onChange: (name) => name === "view" && changeView(),
    steps: [-1, 1].map((by) =>
      el(
        "button",
        { onclick: () => nudge(by), ariaLabel: by < 0 ? "Step back" : "Step on" },
        by < 0 ? "‹" : "›",
      ),
    ),
    actions: onBack && el("button", { onclick: onBack }, "Back"),
  });
  const timeline = el(
    ".timeline",
    el(".track", killMarks(reel.pictures), slider),
    el("time", clock(reel.pictures[last].seconds)),
  );
  const theatre = new Theatre(reel, { spectator, timeline });
  onKeys(signal, {
    ...spectator.keys,
    Comma: () => nudge(-1),
    Period: () => nudge(1),
    ArrowLeft: () => seek(position - JUMP_SECONDS / step),
    ArrowRight: () => seek(position + JUMP_SECONDS / step),
  });

  function finish() {
    setPaused(true);
    const actions = { ...close, "Watch again": () => setPaused(false) };
    const ending = { ...reel, picture: reel.pictures[last] };
    theatre.cover(endingCard(reel, ending, actions));
  }

  everyFrame(signal, (_, elapsed) => {
    if (!paused) position = Math.min(position + (elapsed * spectator.speed) / step, last);
    if (!paused && position >= last) finish();
    const next = Math.ceil(position);
    if (next < shown || next > shown + 16 || shown < 0) {
      shown = Math.max(next - 1, 0);
      theatre.advance(pictures[shown], pictures[shown], pictures);
    }
    while (shown < next) theatre.advance(pictures[shown], pictures[++shown], pictures);
    slider.value = next;
    theatre.draw(position - next + 1, elapsed);
  });
  return { node: theatre.node };
}

function killMarks(pictures) {
  return pictures.flatMap((picture, at) =>
    SIDES.filter(
      (_, s) => at && picture.sides[s].hero.kills > pictures[at - 1].sides[s].hero.kills,
    ).map((side) => {
      const mark = el(`.kill.${side}`, { title: `${side} kills` });
      mark.style.left = `${(100 * at) / (pictures.length - 1)}%`;
      return mark;
    }),
  );
}
