import contextlib
from pathlib import Path

import numpy as np
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc_tools import protoc
from hypothesis import given
from hypothesis import strategies as st

from moba_core.rollout import Ending, Layout, opaque
from moba_core.settings import NetworkConfig
from moba_core.transport import messages_pb2
from moba_core.transport.wire import WireError, compress, decode, encode, from_samples, to_samples
from tests.records import LAYOUT, rollout
from tests.toys import Recall


@given(st.lists(st.integers(1, 4), min_size=1, max_size=5), st.integers(0, 99), st.booleans())
def test_rollouts_survive_the_wire(sizes, seed, compressed):
    batch = np.concatenate([opaque(rollout(1, size)) for size in sizes]).view(LAYOUT.dtype)
    batch["state"] = np.random.default_rng(seed).normal(size=batch["state"].shape)
    samples = to_samples(batch, LAYOUT)
    message = decode(encode(compress(samples) if compressed else samples))
    assert np.array_equal(opaque(from_samples(message, LAYOUT, 20)), opaque(batch))


@given(st.integers(0), st.integers(0, 255), st.booleans())
def test_a_damaged_message_is_refused_or_still_well_formed(place, byte, cut):
    data = bytearray(encode(compress(to_samples(rollout(7, 3), LAYOUT))))
    data[place % len(data)] = byte
    with contextlib.suppress(WireError):
        message = decode(bytes(data[: place % len(data)] if cut else data))
        if isinstance(message, messages_pb2.Samples):
            batch = from_samples(message, LAYOUT, 3)
            assert len(batch) == 3 and (batch["length"] == LAYOUT.steps).all()


def test_unfit_samples_are_refused_by_name():
    samples = compress(to_samples(rollout(1, 3), LAYOUT))
    with pytest.raises(WireError, match="limit"):
        from_samples(samples, LAYOUT, 2)
    with pytest.raises(WireError, match="another game or network"):
        from_samples(samples, Layout(Recall.spec, NetworkConfig()), 3)
    samples.sequences = 1  # claims less than it inflates to
    with pytest.raises(WireError, match="lz4"):
        from_samples(samples, LAYOUT, 3)
    unfinished = rollout(1, 2)
    unfinished["ending"] = Ending.CONTINUES
    with pytest.raises(WireError, match="whole rollouts"):
        from_samples(to_samples(unfinished, LAYOUT), LAYOUT, 3)
    with pytest.raises(WireError, match="wire version"):
        decode(messages_pb2.Envelope(wire_version=99, hello={}).SerializeToString())


def test_extra_fields_ride_along():
    layout = Layout(Recall.spec, NetworkConfig(), extras=[("rating", "<f4", (2,))])
    batch = np.zeros(1, layout.dtype)
    batch["length"], batch["ending"], batch["rating"] = 3, Ending.TERMINATED, 5
    batch["temperature"] = 1
    layout.clear_padding(batch)
    assert from_samples(to_samples(batch, layout), layout, 1)["rating"].sum() == 30


def test_the_generated_code_matches_the_schema(tmp_path):
    folder, out = Path(__file__).parents[2] / "proto", tmp_path / "schema"
    assert protoc.main(["", f"-I{folder}", f"--descriptor_set_out={out}", "messages.proto"]) == 0
    (schema,) = FileDescriptorSet.FromString(out.read_bytes()).file
    for message in [*schema.message_type, *(n for m in schema.message_type for n in m.nested_type)]:
        for field in message.field:
            field.ClearField("json_name")
    assert schema.SerializeToString() == messages_pb2.DESCRIPTOR.serialized_pb
