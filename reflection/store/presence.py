"""Which processes are alive. Each holds one lock, which the system frees the moment that it dies.

If a machine loses its power or network, PostgreSQL notices by TCP keep-alives, in about 25 seconds. After the
database restarts, each process retakes its lock, and until then its runs look interrupted to the others. If
one is resumed elsewhere in that gap, the first process's next write is refused, so a log has one author.
"""

import secrets
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Protocol

import sqlalchemy as sa
from filelock import FileLock, Timeout

from reflection.store.database import transaction
from reflection.store.failures import failure

RETRY_SECONDS = 1

_LEAVE_SECONDS = 3


class Presence(Protocol):
    id: str

    def is_alive(self, process: str) -> bool: ...

    def leave(self) -> None: ...


def announce(engine: sa.Engine) -> Presence:
    process = str(secrets.randbits(62))
    if engine.dialect.name == "postgresql":
        return _AdvisoryLock(process, engine)
    return _LockFile(process, Path(f"{engine.url.database}.processes"))


class _LockFile:
    def __init__(self, process: str, folder: Path) -> None:
        self.id = process
        self._folder = folder
        folder.mkdir(exist_ok=True)
        # Probing takes the lock for an instant, so probes take turns lest one mistake another for the holder.
        self._turn = folder / "probe.lock"
        self._lock = FileLock(folder / f"{process}.alive", thread_local=False)
        with FileLock(self._turn):
            self._lock.acquire()
        for left_behind in folder.glob("*.alive"):
            self.is_alive(left_behind.stem)

    def is_alive(self, process: str) -> bool:
        path = self._folder / f"{process}.alive"
        if process == self.id or not path.exists():
            return process == self.id
        with FileLock(self._turn):
            try:
                with FileLock(path, blocking=False):
                    pass
            except Timeout:
                return True
            with suppress(OSError):
                path.unlink()
        return False

    def leave(self) -> None:
        self._lock.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()


class _AdvisoryLock:
    """The lock belongs to one connection, so a thread watches that, and takes the lock again if it drops."""

    def __init__(self, process: str, engine: sa.Engine) -> None:
        self.id = process
        self._left = threading.Event()
        self._engine = engine
        self._locking = sa.create_engine(engine.url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
        try:
            self._session = self._take()
        except sa.exc.DBAPIError as error:
            raise failure(error) from error
        self._keeper = threading.Thread(target=self._keep, name="redraft-presence", daemon=True)
        self._keeper.start()

    def is_alive(self, process: str) -> bool:
        if process == self.id:
            return True
        with transaction(self._engine) as connection:
            return not connection.scalar(sa.select(sa.func.pg_try_advisory_xact_lock_shared(_key(process))))

    def leave(self) -> None:
        self._left.set()
        self._keeper.join(_LEAVE_SECONDS)

    def _take(self) -> sa.Connection:
        with ExitStack() as on_failure:
            session = on_failure.enter_context(self._locking.connect())
            # So that the server frees the lock of a machine that lost its power or its network.
            session.exec_driver_sql(
                "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;"
                "SET lock_timeout = '2s'"
            )
            session.execute(sa.select(sa.func.pg_advisory_lock(_key(self.id))))
            on_failure.pop_all()
        return session

    def _keep(self) -> None:
        while not self._left.wait(RETRY_SECONDS):
            try:
                self._session.execute(sa.select(1))
            except sa.exc.SQLAlchemyError:
                with suppress(sa.exc.SQLAlchemyError):
                    self._session.close()
                    self._session = self._take()
        # Closing alone frees the lock a moment later, when the server has noticed.
        with suppress(sa.exc.SQLAlchemyError), self._session:
            self._session.execute(sa.select(sa.func.pg_advisory_unlock_all()))


def _key(process: str) -> sa.ColumnElement[int]:
    return sa.literal(int(process), sa.BigInteger)
