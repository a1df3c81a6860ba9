"""A cluster's key: one CURVE pair, which every host holds and each end demands of the other."""

import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import zmq
from zmq.auth.thread import ThreadAuthenticator
from zmq.utils import z85

from moba_core.errors import UserError

_LENGTH = 40  # of a key in Z85
_MAX_FILE_BYTES = 1024


@dataclass(frozen=True)
class Key:
    secret: bytes = field(repr=False)

    @property
    def public(self) -> bytes:
        return zmq.curve_public(self.secret)

    @classmethod
    def new(cls) -> Key:
        return cls(zmq.curve_keypair()[1])

    @classmethod
    def load(cls, path: Path) -> Key:
        try:
            with path.open(encoding="utf-8-sig") as file:
                if os.fstat(file.fileno()).st_mode & 0o077:
                    raise UserError(f"{path}: other users can open this key; run chmod 600 on it")
                secret = file.read(_MAX_FILE_BYTES).strip().encode()
        except OSError as error:
            raise UserError(f"{path}: {error.strerror}; every host needs this key") from None
        except UnicodeDecodeError:
            secret = b""
        if len(secret) != _LENGTH or not set(secret) <= set(z85.Z85CHARS):
            raise UserError(f"{path}: not a key that `moba cluster init` wrote")
        return cls(secret)

    def save(self, path: Path) -> None:
        """Private from its first moment. Raises FileExistsError rather than replace a key."""
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(self.secret + b"\n")


class _SameKey:
    """ZeroMQ's allow-list. A socket's domain is the public key that it admits."""

    @staticmethod
    def callback(domain: str, key: bytes) -> bool:
        return key == domain.encode()


@cache
def _authenticator() -> ThreadAuthenticator:
    authenticator = ThreadAuthenticator(zmq.Context.instance())
    authenticator.start()
    return authenticator


def guard(socket: zmq.Socket[bytes], key: Key) -> None:
    """From its next `bind` on, the socket admits only those who hold `key`.

    Without the allow-list, CURVE would encrypt for any client that knows the public half.
    """
    _authenticator().configure_curve_callback(key.public.decode(), _SameKey)
    socket.set(zmq.CURVE_SERVER, True)
    socket.set(zmq.CURVE_SECRETKEY, key.secret)
    socket.set(zmq.ZAP_DOMAIN, key.public)
    socket.set(zmq.ZAP_ENFORCE_DOMAIN, True)  # admit nobody, should the allow-list be gone


def present(socket: zmq.Socket[bytes], key: Key) -> None:
    """From its next `connect` on, the socket shows `key`, and talks only to those who hold it."""
    socket.set(zmq.CURVE_SECRETKEY, key.secret)
    socket.set(zmq.CURVE_PUBLICKEY, key.public)
    socket.set(zmq.CURVE_SERVERKEY, key.public)
