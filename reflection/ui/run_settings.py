"""The settings of one run: the `Options` that a form now stands for, and the widgets that change them."""

from contextlib import suppress
from typing import Any, get_args

import streamlit as st

from reflection import limits
from reflection.errors import RedraftError
from reflection.recipes import Recipes, default_name
from reflection.schema.model import Models, Role
from reflection.schema.options import Options
from reflection.schema.recipe import Recipe
from reflection.schema.run import Pause, Run
from reflection.ui.safe import literal
from reflection.ui.session import bench, language, sharing, tr, visitor
from reflection.ui.unsent import Unsent

_MODEL_OPTIONS: dict[Role, str] = {"writer": "model", "critic": "critic_model", "judge": "judge_model"}
_RANGES: dict[str, tuple[float, float, float]] = {
    "rounds": (1, limits.ROUNDS, 1),
    "threshold": (0, 100, 1),
    "plateau": (0, limits.ROUNDS, 1),
    "temperature": (0.0, 2.0, 0.1),
    "critic_temperature": (0.0, 2.0, 0.1),
    "max_tokens": (1, 1_000_000, 1),
}
_SWITCHES = ("read_task", "all_rounds", "judge", "keep_lessons")
_EARLIER = " (earlier)"
"""Ends the name under which a run's own copy of a recipe is offered, once the recipe has changed."""


def usual_models() -> Models | None:
    """The models in Settings, or a room's; None while they are unusable, which a run then explains."""
    if seat := visitor().seat:
        return sharing().allowed(seat).models
    with suppress(RedraftError):
        return bench().settings().models()
    return None


def chosen_models(options: Options) -> Models:
    """The models that a run with these options would use: those in Settings, unless overridden."""
    if seat := visitor().seat:
        return sharing().allowed(seat).models
    return bench().settings().models(**options.model_dump(include=set(_MODEL_OPTIONS.values())))


def options_of(run: Run) -> Options:
    """The options that would repeat a run. They name a model only if it differs from Settings.

    What was read from the task, or came with the sources, is left to be added again.
    """
    setup, usual = run.setup, usual_models()
    stated = setup.with_read([])
    options = Options(
        recipe=setup.recipe,
        checks=[spec for spec in stated.checks if spec != "sourced" or not setup.sources],
        criteria=stated.criteria,
        sources=setup.sources,
        styles=setup.styles,
        sourced=False if setup.sources and "sourced" not in setup.checks else None,
        **setup.model_dump(include={"tests", "draft", "pause", "keep_lessons", "deadline", "dismissed"}),
    )
    if bench().store.runs.summary(run.id, owner=visitor().owner).imported:
        return options  # A file from elsewhere chooses neither a model nor what to spend.
    named = {
        option: model.name
        for role, option in _MODEL_OPTIONS.items()
        if usual and (model := setup.models.of(role)).name != usual.of(role).name
        if model.base_url == usual.of(role).base_url
    }
    return options.model_copy(update={"budget": setup.budget, **named})


def recipes_on_offer() -> dict[str, Recipe]:
    """By name. A room's come first."""
    seat = visitor().seat
    recipes = {recipe.name: recipe for recipe in seat.room.rules.recipes} if seat else {}
    if not seat or seat.room.rules.own_recipes:
        for recipe in Recipes(bench().store, visitor().owner).all():
            recipes.setdefault(recipe.name, recipe)
    return recipes


def run_settings(start: Options, *, key: str, own_text: bool = False, for_batch: bool = False) -> Options:
    """Draw all the settings, beginning as `start`; a new `key` begins again. They are lost on a reload."""
    settings = RunSettings(Unsent(key, stored=False), start, recipes_on_offer(), for_batch=for_batch)
    settings.draw()
    if own_text:
        settings.draw_own_text()
    settings.draw_tests()
    return settings.options()


class RunSettings:
    """What `form` holds, over `start`, over the chosen recipe's own. Requirements are not among them.

    A batch never pauses, and has a budget of its own for all its rows.
    """

    def __init__(
        self, form: Unsent, start: Options, offered: dict[str, Recipe], *, for_batch: bool = False
    ) -> None:
        self._form, self._start = form, start
        self._recipes, self._first = _with_first(offered, start.recipe)
        # A choice holds only while the form starts from the same recipe.
        self._choice = f"recipe-from-{self._first}"
        name = form.chosen(self._choice, self._recipes, self._first)
        self.recipe, self.is_earlier = self._recipes[name], name.endswith(_EARLIER)
        # Another recipe brings its own numbers, except where `start` had departed from the first one's.
        # A run's departures are in its own copy of the recipe.
        first = self._recipes[self._first]
        plain = _usual(offered.get(first.name, first), for_batch=for_batch)
        begun = _usual(first, for_batch=for_batch) | {k: v for k, v in start if v is not None}
        kept = {k: v for k, v in begun.items() if self.recipe is first or v != plain.get(k)}
        self._starts = {k: kept.get(k, v) for k, v in _usual(self.recipe, for_batch=for_batch).items()}

    def options(self) -> Options:
        """Needs no widget to be drawn."""
        chosen = {name: self._form.get(name, start) for name, start in self._starts.items()}
        for name in ("plateau", "deadline"):
            chosen[name] = chosen[name] or None
        for name in chosen.keys() & {"draft", *_MODEL_OPTIONS.values()}:
            chosen[name] = chosen[name].strip() or None
        # Options cannot say "no plateau", so that goes into the recipe.
        return Options.of(recipe=self.recipe.model_copy(update={"plateau": chosen["plateau"]}), **chosen)

    def draw(self) -> None:
        """All but the user's own text and the tests."""
        labels = {name: _label(name, recipe) for name, recipe in self._recipes.items()}
        self._form.choice(st.selectbox, self._choice, tr("studio.recipe"), labels, self._first)
        st.caption(literal(f"{self.recipe.summary.of(language())} {self.recipe.use_when.of(language())}"))
        with st.grid(3, min_column_width=170):
            for name, (low, high, step) in _RANGES.items():
                hint = tr(f"studio.{name}_help")
                self._field(st.number_input, name, min_value=low, max_value=high, step=step, help=hint)
        with st.container(horizontal=True, gap="small"):
            for name in _SWITCHES:
                self._field(st.toggle, name, help=tr(f"studio.{name}_help"))
        with st.grid(2, min_column_width=240):
            if "pause" in self._starts:
                pauses = {pause: tr(f"studio.pause_{pause}") for pause in get_args(Pause)}
                self._form.choice(st.selectbox, "pause", tr("studio.pause"), pauses, self._starts["pause"])
            amount = {"min_value": 0.0, "format": "%g"}
            self._field(st.number_input, "deadline", step=10.0, placeholder=tr("studio.none"), **amount)
            usual = usual_models()
            for role, option in _MODEL_OPTIONS.items():
                model = usual.of(role).name if usual else None
                self._field(st.text_input, option, placeholder=model, help=tr("studio.model_help"))
            hint = tr("studio.budget_help", tokens=limits.UNPRICED_TOKENS)
            self._field(st.number_input, "budget", step=0.05, help=hint, **amount)

    def draw_own_text(self, **arguments: Any) -> None:
        self._field(st.text_area, "draft", placeholder=tr("studio.draft_hint"), **arguments)

    def draw_tests(self) -> None:
        self._field(st.text_area, "tests", placeholder=tr("studio.tests_hint"), height="content")

    def _field(self, widget: Any, name: str, **arguments: Any) -> None:
        if name in self._starts:
            label = tr(f"studio.{'writer_model' if name == 'model' else name}")
            self._form.field(widget, name, label, self._starts[name], **arguments)


def _usual(recipe: Recipe, *, for_batch: bool) -> dict[str, Any]:
    """Each option that this visitor may set with this recipe, and its value if they do not."""
    usual: dict[str, Any] = {
        **recipe.model_dump(include={"rounds", "all_rounds", "judge"}),
        **recipe.writer.model_dump(include={"temperature", "max_tokens"}),
        "plateau": recipe.plateau or 0,
        "deadline": None,
        "draft": "",
        "tests": "",
    }
    if recipe.critic:
        usual["critic_temperature"] = recipe.critic.temperature
    if recipe.critic and recipe.critic.gives_score:
        usual["threshold"] = recipe.threshold
    if recipe.lesson:
        usual["keep_lessons"] = False
    if not for_batch:
        usual["pause"] = "never"
    if visitor().is_host:
        usual |= dict.fromkeys(_MODEL_OPTIONS.values(), "")
    if visitor().is_host and not for_batch:
        usual |= {"read_task": recipe.read_task, "budget": bench().settings().budget}
    return usual


def _with_first(recipes: dict[str, Recipe], start: str | Recipe | None) -> tuple[dict[str, Recipe], str]:
    """The recipes to choose from, and the name of the one to begin with."""
    if isinstance(start, Recipe):
        changed = start.name in recipes and _prompts(start) != _prompts(recipes[start.name])
        name = start.name + _EARLIER * changed
        return recipes | {name: start}, name
    if start in recipes:
        return recipes, start
    models = usual_models()
    return recipes, default_name(models) if models and not visitor().seat else next(iter(recipes))


def _prompts(recipe: Recipe) -> object:
    sampling = {"temperature", "max_tokens"}
    return recipe.model_dump(
        include={"plan", "writer", "critic", "lesson"}, exclude={"writer": sampling, "critic": sampling}
    )


def _label(name: str, recipe: Recipe) -> str:
    title = recipe.title.of(language()) or recipe.name
    label = title if title == recipe.name else f"{title} ({recipe.name})"
    return tr("studio.earlier_recipe", name=label) if name.endswith(_EARLIER) else label
