"""Messages to bytes and back, and rollouts to messages and back."""

import logging
from typing import Any

import lz4.block
import numpy as np
from google.protobuf.message import DecodeError, Message

from moba_core.rollout import Ending, Layout, opaque
from moba_core.transport.messages_pb2 import Envelope, Samples

log = logging.getLogger(__name__)

WIRE_VERSION = 1
MAX_MESSAGE_BYTES = 1 << 29
_FP16_EXPONENT = 0x7C00


class WireError(ValueError):
    """A message that must be dropped."""


class Drops:
    """Counts unfit messages. Only every doubling is logged, so that a flood cannot fill a disk."""

    count = 0

    def note(self, error: WireError) -> None:
        self.count += 1
        if self.count.bit_count() == 1:
            log.warning("dropped a message (%d so far): %s", self.count, error)


def encode(body: Message) -> bytes:
    fields: dict[str, Any] = {body.DESCRIPTOR.name.lower(): body}
    return Envelope(wire_version=WIRE_VERSION, **fields).SerializeToString()


def decode(data: bytes) -> Message:
    try:
        envelope = Envelope.FromString(data)
    except DecodeError as error:
        raise WireError("not a message") from error
    kind = envelope.WhichOneof("body")
    if envelope.wire_version != WIRE_VERSION or kind is None:
        raise WireError(f"not a message of wire version {WIRE_VERSION}")
    body: Message = getattr(envelope, kind)
    return body


def to_samples(batch: np.ndarray, layout: Layout) -> Samples:
    return Samples(layout=layout.digest, sequences=len(batch), data=opaque(batch).tobytes())


def compress(samples: Samples) -> Samples:
    data = lz4.block.compress(samples.data, store_size=False)
    return Samples(layout=samples.layout, sequences=samples.sequences, compressed=True, data=data)


def from_samples(samples: Samples, layout: Layout, max_sequences: int) -> np.ndarray:
    """The rollouts in a message, read-only. Never inflates more than `max_sequences`."""
    if samples.layout != layout.digest:
        raise WireError("samples of another game or network")
    if not 0 < samples.sequences <= max_sequences:
        raise WireError(f"{samples.sequences} sequences; the limit is {max_sequences}")
    size, data = samples.sequences * layout.dtype.itemsize, samples.data
    if samples.compressed:
        try:
            data = lz4.block.decompress(data, uncompressed_size=size)
        except lz4.block.LZ4BlockError as error:
            raise WireError("damaged lz4 block") from error
    if len(data) != size:
        raise WireError("samples of the wrong size")
    batch = np.frombuffer(data, layout.dtype)
    length, continues = batch["length"], batch["ending"] == Ending.CONTINUES
    shortest = np.where(continues, layout.steps, 1)
    if continues[-1] or ((length < shortest) | (length > layout.steps)).any():
        raise WireError("samples that are not whole rollouts")
    _check_numbers(batch, layout)
    return batch


def _check_numbers(batch: np.ndarray, layout: Layout) -> None:
    floats = (batch[name] for name in ("rewards", "log_probs", "temperature"))
    exponents = batch["state"].view(np.uint16) & _FP16_EXPONENT  # numpy is slow at fp16
    if exponents.max() == _FP16_EXPONENT or not all(np.isfinite(x).all() for x in floats):
        raise WireError("samples with a number that is not finite")
    actions = [batch[name] for name in ("actions", "advice") if name in layout.step_fields]
    outside = np.concatenate(actions).view(np.uint16).max(axis=0) >= layout.head_sizes  # or below 0
    if outside.any() or batch["ending"].max() > max(Ending) or batch["temperature"].min() <= 0:
        raise WireError("samples with an impossible action, ending or temperature")
    if not -1 <= batch["outcome"].min() <= batch["outcome"].max() <= 1:
        raise WireError("samples with an impossible outcome")
