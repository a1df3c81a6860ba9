import pytest

from game_env.moba.schema import DATA, Hero, load_map
from moba_core.errors import UserError
from moba_core.toml_file import read_toml, validate


def edited(tmp_path, source, old, new):
    text = (DATA / source).read_text(encoding="utf-8")
    assert old in text
    (tmp_path / "mine.toml").write_bytes(text.replace(old, new).encode())
    return tmp_path / "mine.toml"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("FFF.....", "FFF..#..", "terrain: the 4 middle rows"),
        ("TT", "..", "terrain: has no 'T'"),
        ("....CC.", "....CC", "terrain: rows differ"),
        ("~~~", "~x~", "terrain: unknown cell 'x'"),
        ("siege_every", "seige_every", "did you mean 'waves.siege_every'"),
        ("health = 300", "health = -3", "melee.health"),
    ],
)
def test_a_mistake_in_a_map_names_file_and_field(tmp_path, old, new, message):
    with pytest.raises(UserError, match=f"mine.toml: .*{message}"):
        load_map(edited(tmp_path, "lane.toml", old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"stun", seconds = 1.1', '"stun"', "skills.1.on_marked.1: a stun needs seconds"),
        ('"mark"', '"charm"', "skills.0.on_hit.2.effect"),
        ("speed = 16", "speed = 160", "skills.2.dash.speed"),
        ('["hero", "minion", "structure"]', '["self"]', "attack: .* cannot target self"),
    ],
)
def test_a_mistake_in_a_hero_names_file_and_field(tmp_path, old, new, message):
    path = edited(tmp_path, "heroes/mage.toml", old, new)
    with pytest.raises(UserError, match=f"mine.toml: {message}"):
        validate(Hero, read_toml(path), str(path))


def test_line_ends_and_trailing_spaces_do_not_change_a_map(tmp_path):
    saved = load_map(edited(tmp_path, "lane.toml", "\n", " \r\n"))
    assert saved.terrain.split() == load_map().terrain.split()
