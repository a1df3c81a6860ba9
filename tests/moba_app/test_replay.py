import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from moba_app.arena import replay as replay_file
from moba_app.arena.gif import write_gif
from moba_app.arena.match import evaluate
from moba_app.arena.recording import verify
from moba_app.arena.replay import load_replay
from moba_core.errors import RunError, UserError

MATCH = {"a": "bot:hard", "b": "random", "games": 4, "heroes": "all,warrior-mage"}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replays")
    return evaluate(**MATCH, record=folder), sorted(folder.iterdir())


@pytest.fixture(scope="module")
def replay(recorded):
    return load_replay(recorded[1][0])


def test_replays_are_the_games_that_were_scored(recorded):
    score, paths = recorded
    assert score == evaluate(**MATCH) and len(paths) == 4
    replays = list(map(load_replay, paths))
    for number, replay in enumerate(replays):
        verify(replay)
        about, side = replay.about, number % 2
        assert (about.players[side], about.heroes[1 - side]) == ("bot:hard", "warrior-mage")
        assert about.winner == ("blue", "red")[side]
    endings = [replay.scenes[-1] for replay in replays]
    last_hits = [end["sides"][n % 2]["hero"]["last_hits"] for n, end in enumerate(endings)]
    assert np.mean(last_hits) == score.last_hits
    assert np.mean([end["seconds"] for end in endings]) == pytest.approx(score.game_seconds)


def test_recording_again_overwrites_nothing(tmp_path):
    (tmp_path / "0002.replay").write_text("mine")
    evaluate("bot:hard", "random", 2, record=tmp_path)
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["0001", "0002", "0003"]
    assert (tmp_path / "0002.replay").read_text() == "mine"
    with pytest.raises(UserError, match="cannot write"):
        evaluate("bot:hard", "random", 2, record=tmp_path / "0002.replay")


def test_verifying_finds_what_was_changed(replay):
    actions, scenes = replay.actions.copy(), replay.scenes.copy()
    actions[20:30, 0, 0] = 0
    scenes["sides"]["units"]["health"][77, 0, 0] -= 1
    for changed, message in [
        (replace(replay, actions=actions), "at decision 22"),
        (replace(replay, scenes=scenes), "at decision 77"),
        (replace(replay, about=replay.about.model_copy(update={"seed": 1})), "differs"),
        (replace(replay, about=replay.about.model_copy(update={"winner": "red"})), "ending"),
        (replace(replay, actions=replay.actions[:9], scenes=replay.scenes[:10]), "ending"),
    ]:
        with pytest.raises(RunError, match=message):
            verify(changed)


def test_a_replay_of_other_rules_is_drawn_but_not_verified(replay, tmp_path):
    about = replay.about.model_copy(update={"rules_version": 1, "setup": "another schema"})
    replace(replay, about=about).save(tmp_path / "old.replay")
    old = load_replay(tmp_path / "old.replay")
    with pytest.raises(UserError, match="rules version 1"):
        verify(old)
    write_gif(old, tmp_path / "old.gif", speed=2, start=10, end=14)
    with Image.open(tmp_path / "old.gif") as gif:
        assert gif.n_frames == 16 and gif.size == (960, 304) and gif.info["duration"] == 130
    with pytest.raises(UserError, match=r"must end in \.gif"):
        write_gif(old, tmp_path / "old.replay")


@given(place=st.floats(0, 1, exclude_max=True), cut=st.booleans())
def test_a_damaged_file_is_refused_or_reads_the_same(recorded, replay, place, cut):
    data = bytearray(recorded[1][0].read_bytes())
    at = int(place**4 * len(data))
    data[at] ^= 0x55
    path = recorded[1][0].with_name("damaged")
    path.write_bytes(data[:at] if cut else data)
    try:
        assert load_replay(path).scenes.tobytes() == replay.scenes.tobytes()
    except UserError as error:
        assert str(path) in str(error)


def test_unfit_files_are_refused_by_name(replay, tmp_path, monkeypatch):
    path = tmp_path / "r"
    replace(replay, about=replay.about.model_copy(update={"format_version": 2})).save(path)
    with pytest.raises(UserError, match="newer release"):
        load_replay(path)

    with zipfile.ZipFile(path, "w") as archive:
        np.save(pickled := io.BytesIO(), np.array([print], object))
        archive.writestr("about.npy", pickled.getvalue())
    with pytest.raises(UserError, match="not a moba replay"):
        load_replay(path)

    replay.save(path)
    monkeypatch.setattr(replay_file, "MAX_BYTES", path.stat().st_size)
    with pytest.raises(UserError, match="limit"):
        load_replay(path)
