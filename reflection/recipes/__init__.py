"""The recipes on offer: those built in, which are the TOML files in this folder, and a user's own."""

import os
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from reflection.errors import InputError
from reflection.recipes.reader import read
from reflection.schema.model import Models
from reflection.schema.recipe import Recipe
from reflection.store import Store
from reflection.text.files import read_file

_KIND = "recipe"
_SHOWN_FIRST = ("mend", "producer-critic", "yes-no", "fix-until-pass")


def default_name(models: Models) -> str:
    """A small local model's scores mean little, and programs that call an endpoint rely on theirs."""
    return "mend" if models.critic.is_local else "producer-critic"


@cache
def built_in_sources() -> dict[str, str]:
    found = {path.stem: path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("*.toml")}
    return {name: found[name] for name in dict.fromkeys([*_SHOWN_FIRST, *sorted(found)])}


@cache
def built_in(name: str) -> Recipe:
    return read(built_in_sources()[name])


def _read(name: str, source: str) -> Recipe:
    return built_in(name) if source == built_in_sources().get(name) else read(source)


def name_or_file(choice: str | os.PathLike[str]) -> str | Recipe:
    """For the command line and Python only: nothing that arrives over a network may name a file."""
    is_name = isinstance(choice, str) and Path(choice).name == choice and "." not in choice
    return str(choice) if is_name else read(read_file(Path(choice)))


class Recipes:
    def __init__(self, store: Store, owner: str) -> None:
        self._documents = store.documents
        self._owner = owner

    def all(self) -> list[Recipe]:
        return [_read(name, source) for name, source in self._sources().items()]

    def get(self, name: str) -> Recipe:
        return _read(name, self.source(name))

    def source(self, name: str) -> str:
        """The recipe's TOML, comments and all."""
        sources = self._sources()
        if name not in sources:
            nearest = get_close_matches(name[:80], sources, n=1, cutoff=0)[0]
            raise InputError("recipe.unknown", name=name[:80], nearest=nearest, names=", ".join(sources))
        return sources[name]

    def save(self, source: str) -> Recipe:
        recipe = read(source)
        if recipe.name in built_in_sources():
            raise InputError("recipe.built_in", name=recipe.name)
        self._documents.put(self._owner, _KIND, recipe.name, source)
        return recipe

    def delete(self, name: str) -> None:
        self._documents.delete(self._owner, _KIND, name)

    def _sources(self) -> dict[str, str]:
        # The user's own wins, in case a later release builds in a recipe of the same name.
        return built_in_sources() | self._documents.all(self._owner, _KIND)
