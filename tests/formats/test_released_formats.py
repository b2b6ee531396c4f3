"""Files that a release wrote, which every later release must open whole. Never edit or remake them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest

from reflection.errors import InputError
from reflection.export import archive
from reflection.lab.results import Results
from reflection.lab.runner import launch
from reflection.lab.storage import Storage
from reflection.loop.fold import fold
from reflection.recipes import Recipes
from reflection.recipes.reader import read
from reflection.room.rooms import Rooms
from reflection.runtime.indexing import index_outputs
from reflection.runtime.workbench import Workbench
from reflection.schema.events import Event
from reflection.schema.options import Options
from reflection.schema.run import Answer
from reflection.settings import Settings
from reflection.store import OWNER
from reflection.store.lessons import KeptLessons
from reflection.store.runs import Filter
from tests.support.bench import scored

FIRST = Path(__file__).with_name("1")
DATABASES = sorted(FIRST.parent.glob("*/database.sql"))
EXPORTS = sorted({*FIRST.parent.glob("*/run*.json")} - {*FIRST.parent.glob("*/runs-in-database.json")})


def sample(name):
    return (FIRST / name).read_text(encoding="utf-8")


def in_folder(path):
    return f"{path.parent.name}/{path.name}"


def assert_holds(now, then):
    """Later releases may add fields, and may drop or change none."""
    if isinstance(then, dict):
        for key in then.keys() - {"message"}:
            assert_holds(now[key], then[key])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == then


@pytest.fixture
def bench(request):
    """On the first release's database, unless the test names another."""
    dump = getattr(request, "param", FIRST / "database.sql")
    with closing(sqlite3.connect(Settings.load().home / "redraft.db")) as database:
        database.executescript(dump.read_text(encoding="utf-8"))
    with closing(Workbench()) as opened:
        yield opened


@pytest.mark.parametrize(
    ("bench", "dump"), [(dump, dump) for dump in DATABASES], indirect=["bench"], ids=in_folder
)
def test_stored_runs_read_as_they_did(bench, dump):
    runs = json.loads(dump.with_name("runs-in-database.json").read_bytes())
    assert [summary.id for summary in bench.store.runs.find(owner=OWNER)] == list(runs)
    for run_id, then in runs.items():
        assert_holds(bench.get(run_id).model_dump(), then)


@pytest.mark.parametrize("bench", DATABASES, indirect=True, ids=in_folder)
def test_a_stored_run_is_found_by_its_output(bench):
    runs = bench.store.runs
    index_outputs(runs, owner=OWNER)
    outputs = {one.id: bench.get(one.id).output for one in runs.find(owner=OWNER)}
    assert any(outputs.values())
    for run_id, output in outputs.items():
        assert run_id in [one.id for one in runs.find(Filter(text=output or ""), owner=OWNER)]
    assert not runs.unindexed(owner=OWNER)


def test_a_stored_run_keeps_its_name_and_star(bench):
    oldest = bench.store.runs.find(owner=OWNER)[-1]
    assert (oldest.title, oldest.starred) == ("Apology", True)


def test_every_kind_of_event_has_a_sample_in_some_folder():
    kinds = {event["kind"] for file in EXPORTS for event in json.loads(file.read_bytes())["events"]}
    for dump in DATABASES:
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(dump.read_text(encoding="utf-8"))
            kinds |= {kind for (kind,) in database.execute("SELECT kind FROM events")}
    assert kinds == {shape.model_fields["kind"].default for shape in get_args(get_args(Event)[0])}


def test_a_first_version_log_goes_on_in_the_new_version_and_exports_whole(scripted, bench):
    run_id, draft = (
        bench.store.runs.find(owner=OWNER)[0].id,
        "A draft that is long enough to be packed. " * 3 + "End.",
    )
    before = bench.events(run_id)
    scripted.script = lambda request: scored(95) if request.model == "critic" else draft
    bench.resume(run_id, Options(base_url=scripted.url, model="writer", critic_model="critic"))
    bench.wait(run_id)
    bench.answer(run_id, Answer(feedback="Longer.", pause="never"))
    run, log = bench.wait(run_id), bench.events(run_id)
    assert (log[: len(before)], run.rounds[-1].draft) == (before, draft)
    assert archive.load(archive.dump(run, log)) == log


@pytest.mark.parametrize("bench", [FIRST.with_name("2") / "database.sql"], indirect=True, ids=in_folder)
def test_a_stored_batch_is_charged_for_the_call_that_was_under_way(bench):
    storage = Storage(bench.store, OWNER)
    assert storage.spent(storage.batches()[0].id).cost_usd == pytest.approx(0.1)


def test_a_stored_run_that_was_waiting_can_be_answered(bench):
    run_id = bench.store.runs.find(owner=OWNER)[0].id
    bench.answer(run_id, Answer(accept=True))
    assert bench.wait(run_id).stop_reason == "approved"


def test_a_run_and_a_batch_whose_process_died_go_on():
    with closing(sqlite3.connect(Settings.load().home / "redraft.db")) as database:
        database.executescript(sample("database.sql"))
        database.executescript("""
            DELETE FROM events WHERE run = 'cfc72aca8ac6' AND seq = 23;
            UPDATE runs SET holder = '7', stop_requested = 1, status = 'running', length = 22
                WHERE id = 'cfc72aca8ac6';
            INSERT INTO documents SELECT owner, 'lab.holder', name, 0, '7' FROM documents
                WHERE kind = 'lab.batch';
            INSERT INTO documents SELECT owner, 'lab.stop', name, 0, '' FROM documents
                WHERE kind = 'lab.batch';
            DELETE FROM documents WHERE kind LIKE 'lab.outcome.%';
        """)
    with closing(Workbench()) as bench:
        assert bench.get("cfc72aca8ac6").status == "interrupted"
        bench.resume("cfc72aca8ac6")
        assert bench.wait("cfc72aca8ac6").stop_reason == "approved"
        storage = Storage(bench.store, OWNER)
        (batch,) = storage.batches()
        assert launch(bench, batch, owner=OWNER).over.wait(60)
        assert storage.outcomes(batch.id)[0].reflection.opening == "Order 007 ships today."


def test_stored_recipes_lessons_batches_and_rooms_open(bench):
    assert Recipes(bench.store, OWNER).get("house-style") == read(sample("recipe.toml"))
    assert KeptLessons(bench.store.documents, OWNER).all() == ["下次写明退款。"]
    (batch,) = Storage(bench.store, OWNER).batches()
    (row,) = Results(bench, batch, OWNER).as_json()["rows"]
    assert (row["vars"], row["arms"]["reflection"]["output"]) == ({"order": "007"}, "Order 007 ships today.")
    rooms = Rooms(bench.store.engine)
    assert [seat.nickname for room in rooms.all() for seat in rooms.seats(room.code)] == ["Table 4"]


@pytest.mark.parametrize("file", EXPORTS, ids=in_folder)
def test_an_exported_run_imports_whole(file):
    then = json.loads(file.read_bytes())
    run = fold(then["id"], archive.load(file.read_bytes()))
    assert_holds(run.model_dump(), {key: then[key] for key in then.keys() - {"format", "version", "events"}})


def test_a_recipe_file_reads():
    recipe = read(sample("recipe.toml"))
    assert (recipe.writer.history, len(recipe.plan), recipe.critic.fields["is_acceptable"]) == (
        "none",
        1,
        "approves",
    )


def test_a_recipe_with_a_restart_reads():
    assert read(sample("recipe-with-restart.toml")).writer.restart.of("zh") == "尤其要注意：\n{{feedback}}"


def test_saved_settings_load():
    shutil.copy(FIRST / "settings.json", Settings.load().home)
    settings = Settings.load()
    assert (settings.budget, settings.models().writer.price.output) == (0.5, 2)


def test_saved_settings_with_thinking_load():
    shutil.copy(FIRST.with_name("2") / "settings.json", Settings.load().home)
    settings = Settings.load()
    models = settings.models()
    assert (models.writer.thinking, models.critic.thinking, settings.timeout) == ("high", "off", 90)


def test_a_saved_key_is_found_for_its_endpoint():
    shutil.copy(FIRST / "keys.json", Settings.load().home)
    assert Settings.load().key_for("http://127.0.0.1:9/v1").get_secret_value() == "not-a-real-key"


def test_a_newer_redrafts_room_says_to_upgrade(bench):
    with bench.store.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE rooms SET rules = json_set(rules, '$.quiet_hours', 1)")
    with pytest.raises(InputError, match="Upgrade Redraft"):
        Rooms(bench.store.engine).all()


def test_a_recipe_with_edits_reads():
    recipe = read(sample("recipe-with-edits.toml"))
    assert (recipe.read_task, recipe.writer.edit_tries, recipe.critic.reply) == (True, 3, "verdicts")
