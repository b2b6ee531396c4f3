"""Variables that our libraries read for themselves: proxies, certificates and Hugging Face's.

Libraries look only in the environment, so what is written in `.env` is copied there.
"""

import os
import re
import threading
from collections.abc import Mapping

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
_NAMES = (*_PROXIES, "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR")

_copied: dict[str, str] = {}
_copying = threading.Lock()


def is_for_libraries(name: str) -> bool:
    return name in _NAMES or name.startswith("HF_")


def hand_to_libraries(written: Mapping[str, str]) -> None:
    """Copies what the environment does not set itself, and takes back what is no longer written."""
    with _copying:
        given = {name: os.environ[name] for name in os.environ if is_for_libraries(name.upper())}
        own = {name: value for name, value in given.items() if value and _copied.get(name) != value}
        taken = {name.upper() for name in own}
        wanted = {name: _usable(name, value) for name, value in written.items() if name not in taken}
        for name in _copied.keys() - wanted.keys() - own.keys():
            os.environ.pop(name, None)
        _copied.clear()
        _copied.update(wanted)
        for name, value in (own | wanted).items():
            if os.environ.get(name) != (usable := _usable(name, value)):
                os.environ[name] = usable


def network_settings() -> tuple[str | None, ...]:
    """Changes whenever a proxy or certificate does, so that an HTTP client can be made anew."""
    return tuple(os.environ.get(spelling) for name in _NAMES for spelling in (name, name.lower()))


def _usable(name: str, value: str) -> str:
    """GNOME and several proxy apps write `socks://`, which the HTTP client knows only as `socks5://`."""
    return re.sub(r"(?i)^socks://", "socks5://", value) if name.upper() in _PROXIES else value
