import tempfile
import threading
import time
from pathlib import Path

import pytest

from moba_core.errors import RunError
from moba_core.run_folder import RunFolder
from moba_core.transport.addresses import Addresses, Host
from rl_learner.model_source import ModelSource
from rl_learner.publisher import Publisher, Release


def test_a_hung_publisher_is_noticed(lab, tmp_path, monkeypatch):
    thaw, learner = threading.Event(), lab.learner()
    monkeypatch.setattr(Publisher, "_save", lambda *_: thaw.wait())
    host = Host(name="local", address="127.0.0.1", learners=1)
    with tempfile.TemporaryDirectory(dir="/tmp") as sockets:
        source = ModelSource(learner, RunFolder(tmp_path), Addresses(Path(sockets), host, (host,)))
        source.start(0)
        try:
            source.check(60)
            source.publish(Release.of(learner, snapshot=True))
            time.sleep(1.5)
            with pytest.raises(RunError, match="publishing a model has taken"):
                source.check(0.5)
        finally:
            thaw.set()
            source.finish()
            source.work.result()
