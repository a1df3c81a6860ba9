import re
import subprocess
import sys
from pathlib import Path

import pytest

from game_env.moba.schema import load_map
from game_env.moba.spec import SPEC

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


def test_the_game_page_shows_todays_map_and_shapes():
    page = PAGES[ROOT / "docs" / "game.md"]
    assert all(row in page for row in load_map().terrain.split())
    for field in SPEC.fields:
        shape = " \N{MULTIPLICATION SIGN} ".join(map(str, field.shape))
        assert re.search(rf"`{field.name}`.*\| (.*, )?{shape}[, ]", page), field.name
