// Choosing both heroes and the opponent.

import { ATTACK, KEYS, SKILL_1, SUMMONER, abilityOf } from "../codes.js";
import { choices, el } from "../dom.js";
import { controlsList } from "../hud/cards.js";
import { abilityFacts, abilityIcon, portrait } from "../hud/status.js";

const GROUPS = [
  ["Trained", (name) => name.startsWith("trained:")],
  ["Scripted", (name) => name.startsWith("bot:")],
  ["Yours", () => true],
];

/** It changes `chosen` in place, so that the choices outlast a game. */
export function startScreen({ heroes, opponents, chosen, watching }, onStart) {
  const warning = el("p.note");
  function check() {
    const { name, trained_as } = opponents[chosen.opponent];
    const stranger = trained_as && !trained_as.includes(chosen.enemy_hero);
    const known = trained_as?.map((hero) => heroes[hero].name).join(", ");
    warning.textContent = stranger
      ? `${name} was trained only as ${known}, and will play this hero badly.`
      : "";
  }

  function column(s, key, title) {
    const details = el(".details");
    const show = (index) => {
      chosen[key] = index;
      details.replaceChildren(...describe(heroes[index]));
      check();
    };
    show(chosen[key]);
    const faces = heroes.map((hero) => [portrait(hero, s), el("span", hero.name)]);
    const picker = choices(".heroes", faces, chosen[key], show);
    return el(
      `section.${s ? "red" : "blue"}`,
      { ariaLabel: title },
      el("h2", title),
      picker,
      details,
    );
  }

  const titles = watching ? watching.map((name) => `${name} plays`) : ["Your hero", "Enemy hero"];
  const columns = [column(0, "hero", titles[0]), column(1, "enemy_hero", titles[1])];
  const start = el("button.main.go", { onclick: onStart }, watching ? "Watch" : "Play");
  requestAnimationFrame(() => start.focus({ preventScroll: true }));
  const node = el(
    "main.start",
    el(
      "header",
      el("h1", "moba"),
      el(
        "p",
        "Push with your minions, fell the tower, then break the crystal. Last hits earn the gold.",
      ),
    ),
    columns,
    !watching &&
      el(
        "section.strength",
        el("h2", "Opponent"),
        opponentPicker(opponents, chosen, check),
        warning,
      ),
    !watching && el("section.keys", el("h2", "Controls"), controlsList()),
    watching && warning,
    start,
  );
  return { node };
}

function opponentPicker(opponents, chosen, onChange) {
  const groupOf = ({ name }) => GROUPS.find(([, fits]) => fits(name));
  const rows = GROUPS.map((group) => {
    const members = opponents.filter((opponent) => groupOf(opponent) === group);
    const names = members.map(({ name }) => (group === GROUPS.at(-1) ? name : name.split(":")[1]));
    const picker = choices(".opponents", names, -1, (index) => {
      chosen.opponent = opponents.indexOf(members[index]);
      press();
      onChange();
    });
    return { members, picker, node: members.length > 0 && [el("span", group[0]), picker] };
  });
  const press = () =>
    rows.forEach((row) => row.picker.choose(row.members.indexOf(opponents[chosen.opponent])));
  press();
  return el(
    ".groups",
    rows.map((row) => row.node),
  );
}

function describe(hero) {
  const skill = (shifted, button) => {
    const ability = abilityOf(hero, shifted, button);
    const other = abilityOf(hero, true, button);
    return el(
      "li",
      el(".slot", abilityIcon(hero, shifted, button), el("kbd", KEYS[button])),
      el(
        "div",
        el("b", ability.name),
        el("small", abilityFacts(ability)),
        el(
          "p",
          ability.text,
          other.name !== ability.name && [
            " Other stance: ",
            el("b", other.name),
            `. ${other.text}`,
          ],
        ),
      ),
    );
  };
  const reach = abilityOf(hero, false, ATTACK).range;
  return [
    el(
      "h3",
      hero.title,
      el("small", `${hero.health} health · ${reach > 2.5 ? "ranged" : "melee"}`),
    ),
    el(
      "ul.skills",
      [SKILL_1, SKILL_1 + 1, SKILL_1 + 2].map((button) => skill(false, button)),
    ),
    el(
      "p.note",
      `${hero.passive} ${abilityOf(hero, false, SUMMONER).name} (D): ${abilityOf(hero, false, SUMMONER).text}`,
    ),
  ];
}
