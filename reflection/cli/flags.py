"""The flags that several commands share."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from reflection.schema.document import Document
    from reflection.schema.options import Options

Json = Annotated[bool, Option("--json", help="Print JSON.")]


def _flag(name: str, value: str, help: str) -> Any:
    return Option(name, metavar=value, help=help, show_default=False)


Sources = Annotated[list[Path] | None, _flag("--source", "FILE", "Where facts come from. Repeatable.")]
System = Annotated[str, _flag("--system", "TEXT", "Your own system message.")]
AsIs = Annotated[bool, Option("--as-is", help="One call with just your messages. Checks only score.")]


@dataclasses.dataclass(frozen=True)
class ModelFlags:
    """Which models are called, and what they may spend."""

    base_url: Annotated[str | None, _flag("--base-url", "URL", "An OpenAI-compatible endpoint.")] = None
    model: Annotated[str | None, _flag("--model", "NAME", "The writer; local:NAME runs it here.")] = None
    critic_model: Annotated[str | None, _flag("--critic-model", "NAME", "Default: the writer.")] = None
    judge_model: Annotated[str | None, _flag("--judge-model", "NAME", "Default: the writer.")] = None
    thinking: Annotated[str | None, _flag("--thinking", "off|low|high", "How much models think.")] = None
    budget: Annotated[float | None, _flag("--budget", "USD", "The most to spend. Default: 0.10.")] = None
    token_budget: Annotated[int | None, _flag("--token-budget", "N", "The same, with no known price.")] = None
    price: Annotated[str | None, _flag("--price", "IN,OUT", "USD for a million tokens.")] = None
    deadline: Annotated[float | None, _flag("--deadline", "SECONDS", "For the run; afresh on resume.")] = None
    no_cache: Annotated[bool, Option("--no-cache", help="Sample afresh.")] = False

    def options(self, **more: object) -> "Options":
        from reflection.schema.options import Options

        given = {name: value for name, value in vars(self).items() if name in Options.model_fields}
        return Options.of(**given | {"cache": False if self.no_cache else None} | more)


@dataclasses.dataclass(frozen=True)
class RunFlags(ModelFlags):
    recipe: Annotated[
        str | None, _flag("--recipe", "NAME|FILE", "Default: producer-critic; on a local model, mend.")
    ] = None
    checks: Annotated[list[str] | None, _flag("--check", "SPEC", "Such as 'words:<=50'. Repeatable.")] = None
    criteria: Annotated[list[str] | None, _flag("--criterion", "TEXT", "For the critic. Repeatable.")] = None
    read_task: Annotated[
        bool | None, Option("--read-task/--no-read-task", help="Make checks of the task's own limits.")
    ] = None
    sources: Sources = None
    styles: Annotated[list[Path] | None, _flag("--style", "FILE", "What to write like. Repeatable.")] = None
    no_sourced: Annotated[bool, Option("--no-sourced", help="Do not trace figures to the sources.")] = False
    rounds: Annotated[int | None, _flag("--rounds", "N", "Most drafts, the first included.")] = None
    threshold: Annotated[int | None, _flag("--threshold", "N", "The score that approves, 0-100.")] = None
    all_rounds: Annotated[bool | None, Option("--all-rounds", help="Go on after approval.")] = None
    plateau: Annotated[int | None, _flag("--plateau", "N", "Stop after N rounds without gain.")] = None
    judge: Annotated[bool | None, Option("--judge/--no-judge", help="Judge first against best.")] = None
    keep_lessons: Annotated[bool | None, Option("--keep-lessons", help="Use and keep lessons.")] = None
    max_tokens: Annotated[int | None, _flag("--max-tokens", "N", "For each draft, thinking aside.")] = None
    temperature: Annotated[float | None, _flag("--temperature", "T", "The writer's, from 0 to 2.")] = None

    def options(self, **more: object) -> "Options":
        from reflection.recipes import name_or_file

        read = {"sources": read_documents(self.sources), "styles": read_documents(self.styles)}
        chosen = {
            "recipe": self.recipe and name_or_file(self.recipe),
            "sourced": False if self.no_sourced else None,
        }
        return super().options(**read | chosen | more)

    def refuse_a_loop(self) -> None:
        """For a prompt that is sent as it is, where these flags would do nothing."""
        from reflection.errors import InputError

        for flag, value in {"--recipe": self.recipe, "--rounds": self.rounds, "--style": self.styles}.items():
            if value:
                raise InputError("lab.not_with_as_is", flag=flag)


def read_documents(paths: list[Path] | None) -> "list[Document] | None":
    """Whatever could not be read of them is told on standard error."""
    from reflection.cli.terminal import language, tell
    from reflection.library import read_paths

    documents = read_paths(paths)
    for document in documents or ():
        for note in document.notes:
            tell(f"{document.name}: {note.render(language())}")
    return documents


def with_run_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Turn each parameter of a command that is a dataclass, such as `RunFlags`, into that class's flags.

    A parameter of the command's own takes the place of a flag of the same name.
    """
    parameters = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {
        p.name: p.annotation for p in parameters if dataclasses.is_dataclass(p.annotation)
    }
    flat = [p for p in parameters if p.name not in groups]
    own = {p.name for p in flat}
    fields = {
        name: [p for p in inspect.signature(group).parameters.values() if p.name not in own]
        for name, group in groups.items()
    }
    flat += [p for group in fields.values() for p in group]

    @functools.wraps(command)
    def gathered(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{p.name: given.pop(p.name) for p in fields[name]})
        command(**given)

    gathered.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return gathered
