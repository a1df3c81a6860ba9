"""`moba heroes`."""

import json
from typing import Annotated

from typer import Argument

from moba_app.cli.options import AsJson


def command(
    names: Annotated[
        list[str] | None, Argument(help="Names, or .toml files to check.  [default: all]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the heroes."""
    from game_env.moba.setup import load_heroes
    from moba_app.cli.table import print_table

    heroes = load_heroes(names or "all")
    if as_json:
        print(json.dumps([hero.model_dump() for hero in heroes]))
        return
    rows = []
    for hero in heroes:
        stances = dict.fromkeys([hero.abilities(), hero.abilities(shifted=True)])
        skills = " / ".join(", ".join(skill.name for skill in s[1:-1]) for s in stances)
        reach = " / ".join(f"{s[0].range:g}" for s in stances)
        rows.append([hero.name, hero.role, hero.title, skills, f"{hero.health:g}", reach])
    print_table(["name", "role", "title", "skills", "health", "reach"], rows, 4)
