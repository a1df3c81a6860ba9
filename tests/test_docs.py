import re
import subprocess
import sys
from pathlib import Path

import pytest

from game_env.moba.setup import load_heroes, load_map
from game_env.moba.view.reference import reference

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
EXAMPLES = [
    code for text in PAGES.values() for code in re.findall(r"```python\n(.*?)```", text, re.S)
]


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_python_examples_run(code, tmp_path):
    (tmp_path / "example.py").write_text(code)
    result = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True)
    assert result.returncode == 0 and result.stdout, result.stderr


def test_links_lead_somewhere():
    for path, text in PAGES.items():
        for target in re.findall(r"\]\((?!http)([^)#]+)", text):
            assert (path.parent / target).exists(), f"{path.name}: {target}"


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.stem)
def test_example_scripts_run(script, tmp_path):
    result = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0 and result.stdout, result.stderr


def test_the_pages_show_todays_map_and_heroes():
    assert all(row in PAGES[ROOT / "docs" / "game.md"] for row in load_map().terrain.split())
    for hero in load_heroes("all"):
        for ability in (*hero.abilities(), *hero.abilities(shifted=True), hero.passive):
            assert ability.name in PAGES[ROOT / "docs" / "heroes.md"]


def test_the_reference_is_what_the_spec_generates():
    assert PAGES[ROOT / "docs" / "reference.md"].strip() == reference(), "run make reference"
