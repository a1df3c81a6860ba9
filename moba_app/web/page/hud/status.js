// A hero's portrait, bars, abilities and items.

import { drawPortrait } from "../art/figures.js";
import { drawAbility, drawItem, drawRecall } from "../art/icons.js";
import { TEAMS } from "../art/pen.js";
import { ATTACK, HERO, KEYS, RECALL, SIDES, SKILL_1, SUMMONER } from "../codes.js";
import { abilityOf, unitOf } from "../codes.js";
import { badge, el, nameTag, setShare, setText } from "../dom.js";

export const portrait = (card, s) =>
  badge(".portrait", 192, (pen) => drawPortrait(pen, card.role, TEAMS[s]));

export const abilityIcon = (card, shifted, button) =>
  badge(".icon", 112, (pen) =>
    drawAbility(pen, card.role, abilityOf(card, shifted, button), button > SKILL_1),
  );

export function abilityFacts({ cooldown, mana, level }) {
  return [`${cooldown} s`, mana && `${mana} mana`, level > 1 && `from level ${level}`]
    .filter(Boolean)
    .join(" · ");
}

/** With `onHover`, it is the person's own, which is larger and says more. */
export function heroStatus({ cards, players, stage }, s, onHover) {
  const card = cards[s];
  const buttons = [SKILL_1, SKILL_1 + 1, SKILL_1 + 2, SUMMONER];
  const slots = [false, true].flatMap((shifted) =>
    (onHover ? [ATTACK, ...buttons] : buttons).map((button) =>
      abilitySlot(card, shifted, button, onHover),
    ),
  );
  if (onHover) slots.push(recallSlot(stage));
  const items = card.items.map((item) =>
    el(
      ".item",
      badge(".icon", 64, (pen) => drawItem(pen, item)),
      tip(item.name, `${item.cost} gold`, itemText(item)),
    ),
  );
  const [health, mana, experience] = ["health", "mana", "experience"].map((name) =>
    el(`.bar.${name}`),
  );
  const [level, respawn, purse] = [el(".level"), el(".respawn"), el(".purse")];
  const node = el(
    `.status.${SIDES[s]}.${onHover ? "own" : "brief"}`,
    el(".face", portrait(card, s), respawn, level),
    el(
      ".middle",
      !onHover && nameTag(players[s]),
      el(
        ".slots",
        slots.map((slot) => slot.node),
      ),
      el(".bars", health, mana, onHover && experience),
    ),
    el(".goods", el(".items", items), purse),
  );

  function update(side) {
    const [{ hero }, body] = [side, unitOf(side, HERO)];
    setText(respawn, hero.respawn ? Math.ceil(hero.respawn) : "");
    node.classList.toggle("unseen", !hero.level);
    node.classList.toggle("dead", hero.respawn > 0);
    const spent = card.items.slice(0, hero.items).reduce((sum, item) => sum + item.cost, 0);
    const next = card.items[hero.items]?.cost;
    const saved = Math.floor(hero.gold - spent);
    setText(
      purse,
      onHover ? `${saved}${next ? ` / ${next}` : ""} gold` : `${Math.floor(hero.gold)} gold`,
    );
    if (hero.respawn) setShare(health, 0);
    if (!hero.level) return; // out of sight: what was last seen stays, dimmed
    setText(level, hero.level);
    for (const [bar, now, most] of [
      [health, body?.health ?? 0, body?.max_health],
      [mana, hero.mana, hero.max_mana],
    ]) {
      setShare(bar, now / most);
      if (onHover) setText(bar, most ? `${Math.ceil(now)} / ${Math.ceil(most)}` : "");
    }
    setShare(experience, hero.experience);
    items.forEach((item, at) => item.classList.toggle("owned", at < hero.items));
    for (const slot of slots) slot.update(hero, body);
  }
  return { node, update };
}

function abilitySlot(card, shifted, button, onHover) {
  const ability = abilityOf(card, shifted, button);
  const wait = el(".wait");
  const text = button === ATTACK ? `${ability.text} ${card.passive}` : ability.text;
  const node = el(
    ".slot",
    { onpointerenter: () => onHover?.(button), onpointerleave: () => onHover?.(null) },
    abilityIcon(card, shifted, button),
    wait,
    onHover && KEYS[button] && el("kbd", KEYS[button]),
    tip(ability.name, abilityFacts(ability), text),
  );
  node.hidden = shifted;
  node.dataset.button = button;
  function update(hero) {
    const [seconds, locked] = [hero.waits[button], hero.level < ability.level];
    node.hidden = shifted !== Boolean(hero.shifted);
    node.classList.toggle("cooling", seconds > 0);
    node.classList.toggle("off", locked || hero.mana < ability.mana);
    setShare(wait, seconds / ability.cooldown);
    const figure = seconds < 1 && onHover ? seconds.toFixed(1) : Math.ceil(seconds);
    setText(wait, locked ? `L${ability.level}` : seconds && button !== ATTACK ? figure : "");
  }
  return { node, update };
}

function recallSlot({ recall_below }) {
  const needs = `with health or mana under ${Math.round(100 * recall_below)}%`;
  const text = "Stand still, and then appear at your fountain. Only damage breaks it.";
  const node = el(
    ".slot",
    badge(".icon", 112, drawRecall),
    el("kbd", KEYS[RECALL]),
    tip("Recall", needs, text),
  );
  function update(hero, body) {
    const emptier = body ? Math.min(body.health / body.max_health, hero.mana / hero.max_mana) : 1;
    node.classList.toggle("off", emptier >= recall_below);
  }
  return { node, update };
}

function itemText({ power, health, speed }) {
  const gains = [
    power && `+${power} power`,
    health && `+${health} health`,
    speed && "faster on foot",
  ];
  return `${gains.filter(Boolean).join(", ")}. It is bought as soon as you have the gold.`;
}

const tip = (name, facts, text) => el(".tip", el("b", name), el("small", facts), el("p", text));
