"""Redraft's entry: `streamlit run app.py`."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

# Nothing that is imported is garbage, and searching it for some would take a sixth of the time.
gc.disable()
try:
    from reflection import api
    from reflection.room.middleware import SignInMiddleware
    from reflection.room.network import listener
    from reflection.ui import feed, safe, shell
finally:
    gc.freeze()
    gc.enable()


def main() -> None:
    shell.show(Path(__file__).parent / "pages")


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    async with api.lifespan(app), listener.beside(app, st.get_option("server.port")):
        yield


app = st.App(
    main,
    routes=[feed.ROUTE],
    middleware=[Middleware(api.Api), Middleware(SignInMiddleware)],
    lifespan=lifespan,
    on_script_error=safe.show_exception,
)
