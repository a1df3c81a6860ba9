import pytest

from tests.command import LiveRun


@pytest.fixture
def launch(tmp_path):
    runs = []

    def start(*arguments, out=None):
        runs.append(LiveRun(out or tmp_path / f"run {len(runs)}", arguments))
        return runs[-1]

    yield start
    for run in runs:
        run.process.kill()
        run.process.communicate()
