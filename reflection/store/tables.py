"""The tables as they are today. A change here needs a new migration."""

from functools import cache
from importlib import import_module

import sqlalchemy as sa

metadata = sa.MetaData()

events = sa.Table(
    "events",
    metadata,
    sa.Column("run", sa.String, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("seq", sa.Integer, primary_key=True),
    sa.Column("kind", sa.String, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("json", sa.Text, nullable=False),
)

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("owner", sa.String, nullable=False),
    sa.Column("batch", sa.String),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("title", sa.Text),
    sa.Column("starred", sa.Boolean, nullable=False, default=False),
    sa.Column("imported", sa.Boolean, nullable=False, default=False),
    # The rest is an index, made from the events.
    sa.Column("length", sa.Integer, nullable=False),
    sa.Column("status", sa.String, nullable=False),
    sa.Column("stop_reason", sa.String),
    sa.Column("approved", sa.Boolean, nullable=False),
    sa.Column("score", sa.Integer),
    sa.Column("rounds", sa.Integer, nullable=False),
    sa.Column("tokens", sa.BigInteger, nullable=False),
    sa.Column("cost_usd", sa.Double),
    sa.Column("recipe", sa.String, nullable=False),
    sa.Column("model", sa.String, nullable=False),
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("output", sa.Text),  # NULL until it is indexed.
    sa.Index("runs_by_owner", "owner", "batch", "created_at"),
)

# The process that is doing a job, and whether another has asked it to stop.
claims = sa.Table(
    "claims",
    metadata,
    sa.Column("job", sa.String, primary_key=True),
    sa.Column("owner", sa.String, nullable=False),
    sa.Column("holder", sa.String, nullable=False),
    sa.Column("stop_requested", sa.Boolean, nullable=False, default=False),
)

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("owner", sa.String, primary_key=True),
    sa.Column("kind", sa.String, primary_key=True),
    sa.Column("name", sa.String, primary_key=True),
    sa.Column("saved_at", sa.Double, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
)

cached_calls = sa.Table(
    "cached_calls",
    metadata,
    sa.Column("owner", sa.String, primary_key=True),
    sa.Column("key", sa.String, primary_key=True),
    sa.Column("saved_at", sa.Double, nullable=False, index=True),
    sa.Column("body", sa.Text, nullable=False),
)

rooms = sa.Table(
    "rooms",
    metadata,
    sa.Column("code", sa.String, primary_key=True),
    sa.Column("opened_at", sa.Double, nullable=False),
    sa.Column("rules", sa.Text, nullable=False),
    sa.Column("paused", sa.Boolean, nullable=False, default=False),
    sa.Column("locked", sa.Boolean, nullable=False, default=False),
    sa.Column("projected", sa.String),
    sa.Column("steps", sa.Text, nullable=False, server_default="[]"),
    sa.Column("poll", sa.String),
    sa.Column("edition", sa.Integer, nullable=False, server_default="0"),
    # Not the sum over its seats: what a removed participant spent stays spent.
    sa.Column("spent_usd", sa.Double, nullable=False, default=0),
    sa.Column("spent_tokens", sa.BigInteger, nullable=False, default=0),
)

seats = sa.Table(
    "seats",
    metadata,
    sa.Column("owner", sa.String, primary_key=True),
    sa.Column("room", sa.String, sa.ForeignKey("rooms.code", ondelete="CASCADE"), nullable=False, index=True),
    sa.Column("nickname", sa.String, nullable=False),
    sa.Column("return_code", sa.String, nullable=False, unique=True),
    sa.Column("writer", sa.String),
    sa.Column("spent_usd", sa.Double, nullable=False, default=0),
    sa.Column("spent_tokens", sa.BigInteger, nullable=False, default=0),
)

# What is set aside for calls under way.
holds = sa.Table(
    "holds",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("owner", sa.String, nullable=False),
    sa.Column("room", sa.String, nullable=False),
    sa.Column("process", sa.String, nullable=False),
    sa.Column("usd", sa.Double, nullable=False),
    sa.Column("tokens", sa.BigInteger, nullable=False),
)

# Runs that are shared with a room, up to their length at that moment.
offers = sa.Table(
    "offers",
    metadata,
    sa.Column("owner", sa.String, primary_key=True),
    sa.Column("kind", sa.String, primary_key=True),
    sa.Column("run", sa.String, sa.ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, index=True),
    sa.Column("length", sa.Integer, nullable=False),
    sa.Column("offered_at", sa.Double, nullable=False),
)

hand_ins = sa.Table(
    "hand_ins",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("owner", sa.String, nullable=False),
    sa.Column("exercise", sa.String, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("run", sa.String, nullable=False),  # No foreign key: a hand-in outlives its run.
    sa.Column("length", sa.Integer, nullable=False),
    sa.Column("handed_in_at", sa.Double, nullable=False),
    sa.Column("log", sa.Text, nullable=False),
    sa.UniqueConstraint("owner", "run", "length", name="hand_ins_once"),
)

polls = sa.Table(
    "polls",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("room", sa.String, sa.ForeignKey("rooms.code", ondelete="CASCADE"), nullable=False, index=True),
    sa.Column("asked_at", sa.Double, nullable=False),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("answer", sa.Text, nullable=False),
    sa.Column("revealed", sa.Boolean, nullable=False, default=False),
)

votes = sa.Table(
    "votes",
    metadata,
    sa.Column("poll", sa.String, sa.ForeignKey("polls.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("owner", sa.String, primary_key=True),
    sa.Column("choice", sa.Integer, nullable=False),
)

passes = sa.Table(
    "passes",
    metadata,
    sa.Column("digest", sa.String, primary_key=True),
    sa.Column("owner", sa.String, nullable=False),
    sa.Column("expires_at", sa.Double, nullable=False),
)

wrong_guesses = sa.Table(
    "wrong_guesses",
    metadata,
    sa.Column("kind", sa.String, nullable=False),
    sa.Column("address", sa.String, nullable=False),
    sa.Column("expires_at", sa.Double, nullable=False),
)


def upsert(connection: sa.Connection, table: sa.Table, **row: object) -> None:
    connection.execute(_upsert(connection.dialect.name, table, tuple(row)), row)


@cache
def _upsert(dialect: str, table: sa.Table, columns: tuple[str, ...]) -> sa.Insert:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)  # Only the one in use is loaded.
    new = {name: insert.excluded[name] for name in columns}
    statement: sa.Insert = insert.on_conflict_do_update(index_elements=table.primary_key, set_=new)
    return statement


def storable(text: str) -> str:
    """PostgreSQL's text cannot hold NUL, and neither database takes half a surrogate pair."""
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")
