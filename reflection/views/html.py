"""Small pieces of HTML that every view is built from. Arguments named `text` are escaped here."""

from html import escape
from typing import Literal

Tone = Literal["good", "bad", "warn", "plain", "accent"]

# An element that scrolls must be focusable, so that a keyboard can scroll it.
_SCROLLING = ("sent", "code", "wide", "tail", "tall")


def block(kind: str, *inner: str, tag: str = "div") -> str:
    """An element around HTML; nothing if there is nothing in it."""
    html = "".join(inner)
    focus = ' tabindex="0"' if kind.partition(" ")[0] in _SCROLLING else ""
    return f'<{tag} class="rd-{kind}"{focus}>{html}</{tag}>' if html else ""


def words(kind: str, text: str, tag: str = "div") -> str:
    return block(kind, escape(text), tag=tag)


def badge(text: str, tone: Tone = "plain") -> str:
    return words(f"badge rd-{tone}", text, "span")


def note(text: str, tone: Tone = "plain") -> str:
    return words(f"note rd-{tone}", text)


def action(text: str, do: str, on: str = "", *, kind: str = "plain") -> str:
    """A button inside a document. A click sends `do` and `on` to the page."""
    sends = f'data-do="{do}" data-on="{escape(on)}"'
    return f'<button class="rd-action rd-is-{kind}" {sends}>{escape(text)}</button>'


def heading(text: str, *badges: str) -> str:
    return block("heading", words("title", text, "span"), *badges)


def row(sign: str, tone: Tone, *inner: str) -> str:
    """One finding in a list of them."""
    return block("row", words(f"sign rd-{tone}", sign, "span"), f"<div>{''.join(inner)}</div>")


def expander(text: str, inner: str, *, is_open: bool = False) -> str:
    start = f'<details class="rd-expander"{" open" * is_open}>'
    return f"{start}<summary>{escape(text)}</summary>{inner}</details>" if inner else ""


def pair(left: str, right: str) -> str:
    """Two columns where there is room."""
    return block("pair", f"<div>{left}</div><div>{right}</div>")
