from hypothesis import given
from hypothesis import strategies as st

from dispatch import relay as relay_module
from dispatch.relay import Relay
from dispatch.router import Router
from moba_core.settings import DispatchConfig
from moba_core.shelf import model_hash
from moba_core.transport.messages_pb2 import Catalog, Model
from moba_core.transport.wire import from_samples, to_samples
from tests.records import LAYOUT, rollout, tags


@given(st.lists(st.integers(0, 6), max_size=80), st.integers(1, 3))
def test_the_queue_is_bounded_and_loses_nothing(script, limit):
    """0 to 3 are AI servers that send if they hold a credit; 4 to 6 are pools that have room."""
    router = Router(DispatchConfig(queue_messages=limit))
    for server in range(4):
        router.ask(bytes([server]))
    credited, granted, sent, delivered = set(), set(), 0, []
    for who in [*script, *[4] * 10]:
        credited.update(router.credits())
        if bytes([who]) in credited:
            credited.remove(bytes([who]))
            sent += 1
            router.accept(to_samples(rollout(sent), LAYOUT))
            router.ask(bytes([who]))
        elif who >= 4 and who not in granted:
            granted.add(who)
            router.grant(who)
        for pool, samples in router.deliveries():
            granted.remove(pool)
            assert samples.compressed
            delivered += tags(from_samples(samples, LAYOUT, 1))
        assert sent - len(delivered) < limit + 4
    assert delivered == list(range(1, sent + 1))


def relay():
    asked, answers = [], []
    return Relay(lambda f: asked.append(f.hash), lambda *a: answers.append(a)), asked, answers


def model(data):
    return Model(hash=model_hash(data), onnx=data)


def test_a_model_is_offered_only_once_it_is_here_and_a_slow_link_skips_versions():
    ours, asked, _ = relay()
    for update, data in enumerate([b"a", b"b", b"c"]):
        ours.announce(Catalog(latest=model_hash(data), update=update))
    assert ours.shelf.catalog is None
    ours.receive(model(b"a"))
    assert ours.shelf.catalog.update == 0
    ours.receive(model(b"c"))
    assert ours.shelf.catalog.update == 2
    assert asked == [model_hash(b"a"), model_hash(b"c")]


def test_a_past_model_is_fetched_once_for_many_ai_servers():
    ours, asked, answers = relay()
    ours.request(b"1", model_hash(b"old"))
    ours.request(b"2", model_hash(b"old"))
    ours.receive(model(b"old"))
    ours.request(b"3", model_hash(b"old"))
    assert len(asked) == 1
    assert answers == [(peer, model(b"old")) for peer in (b"1", b"2", b"3")]


def test_a_model_that_fails_its_hash_is_never_passed_on():
    ours, _, answers = relay()
    ours.announce(Catalog(latest=model_hash(b"good")))
    ours.request(b"1", model_hash(b"good"))
    ours.receive(Model(hash=model_hash(b"good"), onnx=b"evil"))
    assert answers[0][1].onnx == b"" and ours.shelf.catalog is None


def test_only_recent_and_past_models_are_kept():
    ours, _, _ = relay()
    for n in range(20):
        ours.announce(
            Catalog(
                latest=model_hash(bytes([n])),
                update=n,
                opponents=[{"hash": model_hash(bytes([0]))}],
            )
        )
        ours.receive(model(bytes([n])))
    assert [n for n in range(20) if ours.shelf.get(model_hash(bytes([n])))] == [0, 17, 18, 19]


def test_a_lost_fetch_is_sent_again_and_an_older_catalog_is_no_news(monkeypatch):
    monkeypatch.setattr(relay_module, "REFETCH_SECONDS", -1)
    ours, asked, _ = relay()
    for _ in range(2):
        ours.announce(Catalog(latest=model_hash(b"a"), restart=1, update=5))
    ours.receive(model(b"a"))
    for stale in (Catalog(), Catalog(latest=model_hash(b"b"), update=9)):
        ours.announce(stale)
    ours.receive(model(b"unasked"))
    assert asked == [model_hash(b"a")] * 2 and not ours.shelf.get(model_hash(b"unasked"))
    ours.announce(Catalog(latest=model_hash(b"c"), restart=2, update=0))
    assert asked[-1] == model_hash(b"c")
