"""The base of every value that crosses a border: immutable, and strict about unknown fields."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Frozen(BaseModel):
    # Each validator is built at its first use, so a start pays for only those that it needs.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def if_set(default: Any = None) -> Any:
    """A field that stays out of the JSON while it has its default, so that older shapes do not change."""
    return Field(default=default, exclude_if=lambda value: value == default)
