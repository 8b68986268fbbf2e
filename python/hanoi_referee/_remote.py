"""Games on a server, where people can watch them."""

import os
from typing import Any

from . import _native
from ._games import Game
from ._settings import encode

DEFAULT_SERVER = "127.0.0.1:50051"


class Connection:
    """A server. Nothing is sent before the first call. A pickled one holds its token."""

    def __init__(
        self, address: str, token: str | None = None, ca_cert: str | os.PathLike[str] | None = None
    ) -> None:
        self._arguments = (address, token, ca_cert)
        self._inner = _native.Connection(address, token, ca_cert)

    def new_game(
        self, disks: int | None = None, *, label: str = "", shared: bool = False, **puzzle: Any
    ) -> "RemoteGame":
        """Start a session. With `shared`, anyone with a token may move."""
        return RemoteGame(
            self, self._inner.create(encode({"disks": disks, **puzzle}), label, shared)
        )

    def game(self, id: str) -> "RemoteGame":
        """Join a session."""
        return RemoteGame(self, self._inner.open(id))

    def __repr__(self) -> str:
        return f"<Connection to {self._arguments[0]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Connection, self._arguments


class RemoteGame(Game):
    """A `Game` that a server keeps. Each property asks the server, since others may play too."""

    _inner: "_native.RemoteGame"

    def __init__(self, connection: Connection, session: "_native.RemoteGame") -> None:
        self._connection, self._inner = connection, session

    @property
    def id(self) -> str:
        """The session's id, for ``hanoi watch``."""
        return self._inner.id

    def delete(self) -> None:
        """Delete the session and its history."""
        self._inner.delete()

    def __repr__(self) -> str:
        return f"<RemoteGame {self.id}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Connection.game, (self._connection, self.id)


def connect(
    address: str | None = None,
    token: str | None = None,
    ca_cert: str | os.PathLike[str] | None = None,
) -> Connection:
    """Use a server. The defaults come from HANOI_SERVER, HANOI_TOKEN and HANOI_CA_CERT."""
    return Connection(
        address or os.environ.get("HANOI_SERVER") or DEFAULT_SERVER,
        token or os.environ.get("HANOI_TOKEN") or None,
        ca_cert or os.environ.get("HANOI_CA_CERT") or None,
    )
