"""The numbers, amounts, dates, times, addresses and links in a text, and where each came from."""

from reflection.text.figures.figure import Kind
from reflection.text.figures.tracing import Traced, lacking, trace, untraced

__all__ = ["Kind", "Traced", "lacking", "trace", "untraced"]
