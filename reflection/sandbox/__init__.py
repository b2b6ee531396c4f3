"""Runs a draft's code in WebAssembly, with no files, network or environment, and never on the host.

Each program gets a new child process, and at most four run at once. Code is slower there than natively, so
timings compare only with each other. In JavaScript, an assertion that fails in the tests fails the check even
if it is caught; any other error in a promise is noticed only if it is awaited or comes from a top-level call.
"""

from collections.abc import Callable

from reflection import limits
from reflection.i18n import Message
from reflection.sandbox.child.protocol import Program
from reflection.sandbox.engines import LANGUAGES, execute
from reflection.sandbox.extract import Code, code_of, unfenced
from reflection.sandbox.verdict import result, verdict
from reflection.schema.findings import CheckResult

__all__ = ["Code", "code_of", "run_code"]


async def run_code(
    draft: str,
    tests: str | None,
    *,
    preparing: Callable[[Message], None] | None = None,
    seconds: float = limits.CODE_SECONDS,
) -> CheckResult:
    """Runs the draft's code and then the tests, which pass only by reaching their end.

    `preparing` is called before the one-off build of Python's engine. Cancelling kills the code.
    """
    tests = unfenced(_encodable(tests or ""))
    tested = bool(tests.strip())
    code = code_of(_encodable(draft))
    if code is None:
        return result(tested, Message.of("sandbox.no_code"))
    if code.language not in LANGUAGES:
        return result(tested, Message.of("sandbox.other_language", language=code.language), ran=False)
    program = Program(
        code.source, tests if tested else None, limits.CODE_MEMORY_BYTES, limits.CODE_OUTPUT_BYTES
    )
    return verdict(await execute(code.language, program, seconds, preparing), program, code.language)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
