"""A run's output as a Word file: clean, or with what changed since round 1 tracked and explained.

Rejecting every change gives round 1's text, and accepting them all gives the output. Each reason is a comment
at the first change that it led to: an edit's reason, else the user's instruction, else the issues and failed
checks of the draft that was revised. Rounds that the output did not come from give no comments.
"""

from datetime import UTC, datetime

from reflection.errors import InputError
from reflection.export.particulars import headline
from reflection.export.word.blocks import blocks_of
from reflection.export.word.compare import compare
from reflection.export.word.reasons import comments_on
from reflection.export.word.write import write
from reflection.i18n import Language, language_of
from reflection.schema.run import Run


def word(run: Run, language: Language, *, changes: bool = False) -> bytes:
    """`language` is that of the comments. Raises InputError if the run has no output yet."""
    if run.output is None:
        raise InputError("export.no_output")
    blocks = blocks_of(run.output, code=run.setup.runs_code)
    if changes:
        blocks = compare(blocks_of(run.rounds[0].draft, code=run.setup.runs_code), blocks)
    return write(
        blocks,
        comments_on(run, blocks, language) if changes else [],
        title=headline(run.output.strip("#* \n").partition("\n")[0]),
        language=language_of(run.output),
        when=datetime.fromtimestamp(run.updated_at, UTC),
    )
