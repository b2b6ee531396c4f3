"""Letting a network in while the app runs: a second listener, on one of this machine's addresses."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from ipaddress import IPv4Interface

import uvicorn
from starlette.types import ASGIApp

from reflection.errors import InputError, RedraftError
from reflection.settings import Settings
from reflection.settings.sharing import SavedSharing, hash_password, read_sharing, save_sharing

_CLOSING_SECONDS = 2
# How systems name tunnels and the networks of containers and virtual machines, which no phone is on.
_VIRTUAL = ("br-", "bridge", "docker", "tailscale", "tun", "utun", "vbox", "veth", "virbr", "vmnet", "wg")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Network:
    name: str
    """The system's, such as `en0` or `Wi-Fi`."""
    interface: IPv4Interface

    @property
    def address(self) -> str:
        """This machine's on it."""
        return str(self.interface.ip)

    @property
    def is_public(self) -> bool:
        """The whole internet may reach this address."""
        return self.interface.ip.is_global


def networks() -> list[Network]:
    """Those that this machine is on, the likeliest to be the classroom's first."""
    import psutil  # Not needed at the start, which it would slow.

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        Network(name, IPv4Interface(f"{one.address}/{one.netmask or 32}"))
        for name, addresses in psutil.net_if_addrs().items()
        for one in addresses
        if name in up and one.family == socket.AF_INET
    ]
    return sorted(
        (network for network in found if not network.interface.ip.is_loopback),
        key=lambda one: (
            one.interface.ip.is_link_local,
            one.name.lower().startswith(_VIRTUAL),
            one.is_public,
        ),
    )


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are the first server's, which closes this one as it ends."""
        yield


class Listener:
    """`turn_on` and `turn_off` are for a page's thread. The rest runs on the app's event loop."""

    def __init__(self) -> None:
        self.address: str | None = None
        """Where it now listens."""
        self._app: tuple[ASGIApp, int, asyncio.AbstractEventLoop] | None = None
        self._serving: tuple[_Server, asyncio.Task[None]] | None = None

    @asynccontextmanager
    async def beside(self, app: ASGIApp, port: int) -> AsyncIterator[None]:
        """For the app's lifespan. If sharing was on when the app last ended, it is on again."""
        self._app = app, port, asyncio.get_running_loop()
        try:
            settings = Settings.load()
            if settings.host_password and (address := read_sharing(settings.home).address):
                await self._open(self._bind(address))
        except RedraftError as error:
            _log.warning("%s", error)
        try:
            yield
        finally:
            await self._close()

    def turn_on(self, address: str | None, password: str | None = None) -> None:
        """Listen on `address`, or on none. A `password` is needed unless one is in force already."""
        settings = Settings.load()
        saved = read_sharing(settings.home)
        hashed = saved.password_hash if settings.host_password else hash_password(password or "")
        with ExitStack() as undo:
            bound = undo.enter_context(self._bind(address)) if address and address != self.address else None
            # The password is in force before anybody is answered.
            save_sharing(settings.home, SavedSharing(password_hash=hashed, address=address))
            undo.pop_all()
        if address != self.address:
            self._switch(bound)

    def turn_off(self) -> None:
        """Drop everybody who came by the network, and then forget the password that the page set."""
        self._switch(None)
        save_sharing(Settings.load().home, SavedSharing())

    def _switch(self, bound: socket.socket | None) -> None:
        if self._app:
            asyncio.run_coroutine_threadsafe(
                self._open(bound) if bound else self._close(), self._app[2]
            ).result()

    def _bind(self, address: str) -> socket.socket:
        if self._app is None or address not in (network.address for network in networks()):
            raise InputError("network.gone", address=address)
        port = self._app[1]
        try:
            return socket.create_server((address, port))
        except OSError as error:
            why = os.strerror(error.errno or 0)
            raise InputError("network.cannot_listen", address=address, port=port, why=why) from None

    async def _open(self, bound: socket.socket) -> None:
        assert self._app is not None
        await self._close()
        config = uvicorn.Config(
            self._app[0],
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,  # No proxy stands before this address, so such a header would be a lie.
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=_CLOSING_SECONDS,
        )
        server = _Server(config)
        self.address = bound.getsockname()[0]
        self._serving = server, asyncio.create_task(server.serve([bound]))

    async def _close(self) -> None:
        serving, self._serving, self.address = self._serving, None, None
        if serving:
            serving[0].should_exit = True
            with suppress(OSError):
                await serving[1]


listener = Listener()
