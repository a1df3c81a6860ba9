// The codes in a picture; see game_env/moba/view/scene.py.

export const [HERO, TOWER, CRYSTAL, MELEE, RANGED, SIEGE] = [0, 1, 2, 3, 4, 5];
export const [LOCKED, SHOT, AREA] = [1, 2, 3];
export const [ATTACK, SKILL_1, SUMMONER, RECALL] = [2, 3, 6, 7];
export const SIDES = ["blue", "red"];
export const KEYS = { 3: "Q", 4: "W", 5: "E", 6: "D", 7: "B" };

export const unitOf = (side, id) => side.units.find((unit) => unit.id === id);
export const abilityOf = (card, shifted, button) => card.stances[shifted ? 1 : 0][button - ATTACK];
export const isStructure = (unit) => unit.kind === TOWER || unit.kind === CRYSTAL;
export const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const mix = (a, b, share) => a + (b - a) * share;
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
