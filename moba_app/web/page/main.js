// Which screen is shown. The address after # names a replay; otherwise the server decides.

import { el } from "./dom.js";
import { card } from "./hud/cards.js";
import { liveScreen } from "./screens/live.js";
import { replayScreen } from "./screens/replay.js";
import { startScreen } from "./screens/start.js";

const TAKEN_OVER = 4000;
const offer = await (await fetch("offer")).json();
let screen = { stop: new AbortController() };
let socket = null;

/** `make` is given a signal that aborts when its screen goes. */
function show(make) {
  screen.stop.abort();
  const stop = new AbortController();
  screen = { ...make(stop.signal), stop };
  document.body.replaceChildren(screen.node);
}

const say = (title, text, actions) => show(() => ({ node: card(title, el("p", text), actions) }));

function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

const HANDLERS = {
  lobby() {
    sessionStorage.removeItem("token");
    const start = () => send({ type: "start", ...offer.chosen });
    // A match that the command named begins at once.
    if (offer.watching && !sessionStorage.getItem("watched")) return start();
    show(() => startScreen(offer, start));
  },
  table(table) {
    sessionStorage.setItem("token", table.token);
    if (offer.watching) sessionStorage.setItem("watched", "yes");
    Object.assign(offer.chosen, table.chosen);
    show((signal) => liveScreen(table, send, signal));
  },
  error: ({ text }) => say("That did not work", text, { "Try again": () => location.reload() }),
};

function connect() {
  const token = encodeURIComponent(sessionStorage.getItem("token") ?? "");
  socket = new WebSocket(`ws://${location.host}/game?token=${token}`);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    (HANDLERS[message.type] ?? screen.handlers?.[message.type])?.(message);
  };
  socket.onclose = ({ code }) => {
    if (code === TAKEN_OVER)
      return say("This game is in another tab", "", { "Continue here": route });
    const text = "The connection is lost. If moba play still runs, your game waits there, paused.";
    say("Disconnected", text, { Reconnect: () => location.reload() });
  };
}

async function route() {
  if (socket) {
    socket.onclose = socket.onmessage = null;
    socket.close();
  }
  const token = offer.replay ?? location.hash.slice(1);
  if (!token) return connect();
  const back = offer.replay ? null : () => (location.hash = "");
  say("Opening the replay", "");
  const stop = new AbortController();
  const waiting = screen;
  try {
    const viewer = await replayScreen(token, back, stop.signal);
    if (screen !== waiting) return stop.abort();
    show((signal) => (signal.addEventListener("abort", () => stop.abort()), viewer));
  } catch (error) {
    say("The replay cannot be opened", error.message, back ? { Back: back } : {});
  }
}

addEventListener("hashchange", route);
route();
