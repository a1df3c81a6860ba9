"""Prints docs/reference.md from the spec."""

from collections.abc import Iterable, Sequence

from game_env.moba.spec import SPEC
from game_env.moba.state import BUTTONS
from moba_core.settings import RewardWeights
from moba_core.spec import Feature, Head


def reference() -> str:
    parts = [
        "# Observations, actions and rewards",
        f"Rules version {SPEC.rules_version}. `make reference` generates this page from the spec.",
        "## Actions",
        "An action is one index, from 0, for each head in this order. A head that the button does\n"
        "not use is ignored. A mask with two axes has a row for each button.",
        _table(["Head", "Choices", "Mask", "Used by", "Meaning"], map(_head, SPEC.heads)),
        "## Rewards",
        "Each side gets its own weighted terms minus the enemy's, so rewards sum to zero.\n"
        "Respawning with full bars earns nothing.",
        _table(
            ["Term", "Weight", "Meaning"],
            [
                (f"`{n}`", f"{f.default:g}", f.description)
                for n, f in RewardWeights.model_fields.items()
            ],
        ),
        "## Observations",
        "Frames store `int8`, which saturates at ±127. Networks and the PettingZoo and Gymnasium\n"
        "environments multiply it by the scale. Each side sees its own base at negative x, and y\n"
        "grows downwards. An empty row is all zeros. `can_act` is 0 while only waiting is legal.",
        _table(
            ["Field", "Shape", "Holds"], [(f"`{f.name}`", f.shape, f.meaning) for f in SPEC.fields]
        ),
    ]
    for features in dict.fromkeys(field.features for field in SPEC.fields):
        names = [f"`{field.name}`" for field in SPEC.fields if field.features == features]
        rows = [_feature(column, feature) for column, feature in enumerate(features)]
        header = ["Column", "Feature", "Stored in", "Scale", "Meaning"]
        parts += [f"### {', '.join(names)}", _table(header, rows)]
    return "\n\n".join(parts)


def _head(head: Head) -> Sequence[object]:
    users = ", ".join(BUTTONS[button] for button in head.used_by or ())
    rows = ", ".join(f"`{name}`" for name in head.points_at)
    meaning = f"a row of {rows}, counted through them in this order" if rows else head.meaning
    return f"`{head.name}`", head.size, SPEC.mask_shape(head), users, meaning


def _feature(column: int, feature: Feature) -> Sequence[object]:
    scale = "1" if feature.scale == 1 else f"1/{1 / feature.scale:g}"
    return column, f"`{feature.name}`", feature.unit, scale, feature.meaning


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


if __name__ == "__main__":
    print(reference())
