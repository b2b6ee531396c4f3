"""Named settings from the environment, `.env` and `.streamlit/secrets.toml`, strongest first."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import SecretStr
from pydantic_settings import BaseSettings, DotEnvSettingsSource, TomlConfigSettingsSource

from reflection.errors import InputError
from reflection.frozen import Frozen
from reflection.settings.network import hand_to_libraries, is_for_libraries
from reflection.settings.providers import PROVIDERS

_NAMES = {name for p in PROVIDERS for name in (*p.key_variables, p.url_variable)}
_STARTING_ENVIRONMENT = dict(os.environ)


class Variables(Frozen):
    layers: tuple[dict[str, SecretStr], ...] = ()

    def get(self, *names: str) -> str | None:
        """The strongest source's value for any of these names."""
        found = (layer[name] for layer in self.layers for name in names if name in layer)
        return next((value.get_secret_value() for value in found), None)

    def paired(self, key_name: str, *url_names: str) -> list[tuple[str, str | None]]:
        """Each key of that name with its address: the one written beside it, else the one in force."""
        sources = [Variables(layers=(layer,)) for layer in self.layers]
        return [
            (key, source.get(*url_names) or self.get(*url_names))
            for source in sources
            if (key := source.get(key_name))
        ]


def read_variables() -> Variables:
    """Also puts the files' proxies, certificates and Hugging Face settings into force."""
    dotenv = _read(Path(".env"), _dotenv)
    secrets = _read(Path(".streamlit", "secrets.toml"), _toml)
    written = (secrets | dotenv).items()
    hand_to_libraries({name: value.get_secret_value() for name, value in written if is_for_libraries(name)})
    environment = {name: os.environ[name] for name in os.environ if _is_ours(name.upper())}
    # Streamlit copies its secrets over the environment, which would make the weakest source the strongest.
    for name, value in secrets.items():
        if environment.get(name) == value.get_secret_value():
            environment[name] = _STARTING_ENVIRONMENT.get(name, "")
    return Variables(layers=(_ours(environment), dotenv, secrets))


def _dotenv(path: Path) -> Mapping[str, Any]:
    # Windows PowerShell writes UTF-16, and Notepad may add a byte-order mark.
    encoding = "utf-16" if path.read_bytes().startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return DotEnvSettingsSource(BaseSettings, env_file=path, env_file_encoding=encoding).env_vars


def _toml(path: Path) -> Mapping[str, Any]:
    return TomlConfigSettingsSource(BaseSettings, toml_file=path).toml_data


def _read(path: Path, parse: Callable[[Path], Mapping[str, Any]]) -> dict[str, SecretStr]:
    try:
        return _ours(parse(path)) if path.is_file() else {}
    except (OSError, ValueError):
        raise InputError("settings.file_unreadable", path=str(path.absolute())) from None


def _ours(values: Mapping[str, Any]) -> dict[str, SecretStr]:
    """An empty variable counts as not set."""
    texts = {name.upper(): str(value).strip() for name, value in values.items() if value is not None}
    return {name: SecretStr(text) for name, text in texts.items() if text and _is_ours(name)}


def _is_ours(name: str) -> bool:
    return name in _NAMES or name.startswith(("LLM_", "REDRAFT_")) or is_for_libraries(name)
