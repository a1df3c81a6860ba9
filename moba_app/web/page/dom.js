// Building elements. Children are nodes or plain text, so no name can become markup.

const LONGEST_NAME = 26;

/** `el("button.big", { onclick }, "Play")`; the properties may be left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  if (rest[0]?.constructor === Object) Object.assign(node, rest.shift());
  node.append(...rest.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

/** A share from 0 to 1, for the style sheet to read as `--share`. */
export function setShare(node, share) {
  node.style.setProperty("--share", (Math.min(Math.max(share, 0), 1) || 0).toFixed(3));
}

/** A square canvas on which `draw` paints from -1 to 1. */
export function badge(selector, pixels, draw) {
  const canvas = el(`canvas${selector}`, { width: pixels, height: pixels });
  const pen = canvas.getContext("2d");
  pen.setTransform(pixels / 2, 0, 0, pixels / 2, pixels / 2, pixels / 2);
  pen.lineJoin = pen.lineCap = "round";
  draw(pen);
  return canvas;
}

/** Buttons of which one is pressed. `choose` presses one without reporting it. */
export function choices(selector, contents, chosen, onChoice) {
  const buttons = contents.map((content, index) =>
    el("button", { onclick: () => (choose(index), onChoice(index)) }, content),
  );
  const choose = (index) => buttons.forEach((button, at) => (button.ariaPressed = at === index));
  choose(chosen);
  return Object.assign(el(`${selector}.choices`, buttons), { choose });
}

export function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** A player's name, of which a long path keeps its end. */
export function nameTag(name) {
  const shown = name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name;
  return el(".name", { title: name }, shown);
}
