"""The runner's bookkeeping, with training and games replaced by a formula."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from game_env.moba.setup import DATA
from moba_app.studies.experiment import BUNDLED, fingerprint, tables, trials
from moba_app.studies.experiment.report import save_report
from moba_app.studies.experiment.results import analyse
from moba_app.studies.experiment.runner import claim_folder, prepare, work
from moba_app.studies.experiment.study import load_study
from moba_core.errors import UserError

STUDY = """title = "<script>$x$"
primary = "elo_area"
seeds = 6
preset = "smoke"
panel = { players = ["bot:easy", " Bot:Normal"], points = 1 }

[settings]
game.hero = "hero.toml"

[tuning]
values = [0.001, 0.01, 0.1]
seeds = [101]

[conditions]
fresh = {}
"a <b> $^$" = { run.lag = 8 }

[arms.plain]
learner.dual_clip = false

[arms.dual]

[arms.twin]
like = "dual"
conditions = ["fresh"]
seeds = 3

[arms.frozen]
like = "dual"
learner.learning_rate = 0
"""


@pytest.fixture
def trained(monkeypatch):
    """The configs that were trained. The best step size is 0.01 with a floor, and else 0.1."""
    configs = []

    def train_cell(config, path, *_):
        configs.append(config)
        path.mkdir(parents=True, exist_ok=True)
        (path / trials.FINAL_MODEL).touch()
        rate, best = config.learner.learning_rate, 0.01 if config.learner.dual_clip else 0.1
        luck = np.random.default_rng([config.run.seed, bool(config.learner.dual_clip)]).integers(5)
        wins = int(luck + (30 if rate == best else 20 * bool(rate)))
        return {
            "diverged": False,
            "samples": [0, config.run.samples],
            "panel": [[[1, 0, 39]] * 2, [[wins, 0, 40 - wins]] * 2],
            "learning": {"lag": 1.0 + config.run.lag, "above/3": 1e-4 * config.run.lag},
            "precision": "fp32",
            "seconds": 1.0,
        }

    monkeypatch.setattr(trials, "train_cell", train_cell)
    monkeypatch.setattr(trials, "duel", lambda *_: [6, 2, 2])
    return configs


@pytest.fixture
def file(tmp_path):
    shutil.copy(DATA / "heroes/mage.toml", tmp_path / "hero.toml")
    (tmp_path / "study.toml").write_text(STUDY)
    return tmp_path / "study.toml"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def plan_of(file):
    return prepare(file, file.parent / "out", 1)


def finish(file):
    claim_folder(plan := plan_of(file))
    work(plan)
    return plan


def keys(file):
    return {job.path.stem for job in plan_of(file).ready() if job.path.parent.name == "cells"}


def test_a_study_tunes_compares_and_reports(file, trained):
    results = analyse(plan := finish(file))
    assert len(trained) == len(set(map(repr, trained))) == len(plan.cells()) == 2 * (2 * 3 + 3 * 6)
    assert {g.arm: g.tuned_value for g in results.groups} == {
        "plain": 0.1, "dual": 0.01, "twin": 0.01, "frozen": None
    }  # fmt: skip
    assert {(c.arm, c.against, c.seeds, c.verdict) for c in results.comparisons} == {
        ("dual", "plain", 6, "no detectable difference"),
        ("twin", "dual", 3, "no detectable difference"),
        ("frozen", "dual", 6, "worse"),
    }
    assert results.comparisons[0].duel_score.mean == pytest.approx(0.7)
    assert "would probably have been seen" in tables.verdict(results.comparisons[0])

    save_report(results, plan.folder)
    page = (plan.folder / "report.html").read_text(encoding="utf-8")
    assert (
        "<script>" not in page and "a &lt;b&gt;" in page and "http" not in page.split("base64")[0]
    )
    assert page.count("data:image/png") == 4
    rows = list(csv.DictReader((plan.folder / "results.csv").read_text().splitlines()))
    assert {row["seed"] for row in rows if row["purpose"] == "tuning"} == {"101"}
    assert sum(row["purpose"] == "reported" for row in rows) == 2 * 3 * 6 + 3
    assert json.loads((plan.folder / "results.json").read_bytes())["format_version"] == 1


def test_only_what_is_new_or_lost_is_run_again(file, trained):
    plan = finish(file)
    trained.clear()
    finish(file)
    assert not trained
    edit(file, "seeds = 6", "seeds = 7")
    finish(file)
    assert [config.run.seed for config in trained] == [7] * 6

    trained.clear()
    pair = [plan.cell(place, 2) for place in list(plan.study.groups)[1::-1]]
    plan.duel(*pair).path.unlink()
    pair[0].final_model.unlink()
    finish(file)
    assert trained == [pair[0].config] and plan.duel(*pair).done


def test_a_cell_is_known_by_its_settings_data_and_code_and_not_by_its_place(file, monkeypatch):
    folder = file.parent
    monkeypatch.syspath_prepend(folder)
    (folder / "reward.py").write_text("import weights_of_mine, numpy\ndef f(step): pass")
    for name in ("weights_of_mine.py", "table.txt", "source.py"):
        (folder / name).write_text("A = 1")
    edit(file, "[settings]", 'files = ["table.txt"]\n[settings]\nreward.function = "reward.py:f"')
    monkeypatch.setattr(fingerprint, "ROOT", folder)
    monkeypatch.setattr(fingerprint, "SOURCES", ["source.py"])
    seen = keys(file)
    moved = shutil.copytree(folder, folder.with_name(f"{folder.name} moved"))
    assert keys(moved / file.name) == seen
    for name, old, new in [
        ("study.toml", "[settings]", "[settings]\nlearner.clip = 0.3"),
        ("study.toml", "points = 1", "points = 1, games = 2"),
        ("hero.toml", 'name = "mage"', 'name = "pyro"'),
        ("reward.py", "pass", "return 0"),
        *((name, "1", "2") for name in ("weights_of_mine.py", "table.txt", "source.py")),
    ]:
        edit(folder / name, old, new)
        assert keys(file).isdisjoint(seen), name
        seen |= keys(file)


def test_the_sources_cover_what_trains_and_plays():
    covered = {path for pattern in fingerprint.SOURCES for path in fingerprint.ROOT.glob(pattern)}
    assert all(any(fingerprint.ROOT.glob(pattern)) for pattern in fingerprint.SOURCES)
    assert {Path(trials.__file__), DATA / "lane.toml", DATA / "heroes/mage.toml"} <= covered


def test_a_file_that_changes_under_a_running_study_stops_it(file, trained):
    claim_folder(plan := plan_of(file))
    edit(file.with_name("hero.toml"), 'name = "mage"', 'name = "pyro"')
    with pytest.raises(UserError, match=r"hero\.toml changed while the study ran"):
        work(plan)
    assert not list(plan.folder.glob("*/*.json"))


def test_a_folder_keeps_its_study_and_its_primary_measure(file):
    with pytest.raises(UserError, match="already in use"):
        prepare(file, file.parent, 1)
    claim_folder(plan_of(file))
    edit(file, "elo_area", "final_elo")
    with pytest.raises(UserError, match="begun with the primary measure elo_area"):
        plan_of(file)
    edit(file, "<script>", "another")
    with pytest.raises(UserError, match="holds the study"):
        plan_of(file)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('primary = "elo_area"', "", "primary: Field required"),
        ("seeds = 6", "seeds = 1", "seeds: .* at least 2"),
        ("seeds = 6", "seeds = [1, 2, 1]", "given twice"),
        ("seeds = 6", "seeds = 1000", "the limit is 5,000"),
        ("seeds = 6", "seeds = 1_000_000_000_000", "at most 1000 seeds"),
        ("seeds = 3", "seeds = 7", "the study has only 6"),
        ("[101]", "[6]", "6 is also a reported seed"),
        ("dual_clip =", "dual_clp =", "arms.plain: unknown key .* 'learner.dual_clip'"),
        ("learner.dual_clip = false", "run.samples = 5", "arms share run.samples"),
        ("run.lag = 8", "run.minutes = 8", "would not repeat"),
        ("run.lag = 8", "run.lag = 80", "max_staleness"),
        ('like = "dual"', 'like = "frozen"', "'frozen' is no earlier arm"),
        ('["fresh"]', '["frsh"]', "no condition 'frsh'"),
        ("[arms.dual]", '[arms."=1+1"]', "begins with a letter or a digit"),
        ("values =", 'key = "learner.rate"\nvalues =', "tuning: unknown key"),
        ("bot:easy", "bot:normal", "given twice"),
        ("bot:easy", "nobody", "no player"),
        ("hero.toml", "lost.toml", "arms.plain in 'fresh': .*lost.toml: No such file"),
        ("[arms.dual]", '[arms.dual]\nnetwork.factory = "nothing:f"', "cannot import nothing"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(file, old, new, cause):
    edit(file, old, new)
    with pytest.raises(UserError, match=cause):
        plan_of(file)
    assert not (file.parent / "out").exists()


@pytest.mark.parametrize("name", ["clip", "clip-quick"])
def test_the_bundled_clip_arms_differ_in_the_floor_alone(name):
    study = load_study(BUNDLED / f"{name}.toml")
    for condition in study.conditions:
        plain, dual = (study.groups[condition, arm].configs for arm in ("plain PPO", "dual clip"))
        assert [c.changed("learner.dual_clip=false") for c in dual] == list(plain) != list(dual)


def test_the_bundled_ablations_have_each_switch_alone_and_together():
    networks = [g.configs[0].network for g in load_study(BUNDLED / "ablate.toml").groups.values()]
    assert {(n.masks, n.target_attention, n.lstm) for n in networks} == {
        (0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)
    }  # fmt: skip
