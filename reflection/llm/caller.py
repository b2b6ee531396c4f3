"""The one path of every model call: finished calls, cache, queue, budget, call, retry, record."""

import asyncio
import hashlib
import importlib
import math
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext
from typing import TYPE_CHECKING, Protocol, TypeVar

from pydantic import SecretStr, ValidationError

from reflection.errors import BudgetError, ModelError, RedraftError
from reflection.i18n import Message
from reflection.llm import retry
from reflection.llm.attempt import CUT_BY_BUDGET, Attempt, Pending, Route
from reflection.llm.budget import Budget, Claim, Hold
from reflection.llm.dialect import Dialect
from reflection.llm.faults import Fault
from reflection.llm.prices import cost_of, expected_price, price_of
from reflection.llm.queue import Queue
from reflection.llm.request import Listener, Request, Tokens, Waiting
from reflection.llm.slots import LONGEST_SHARED_PROMPT, Slots, share_of
from reflection.llm.throttle import Throttle, throttle_of
from reflection.llm.tokens import Allowance, estimate_prompt
from reflection.schema.call import Call, Usage, total
from reflection.schema.model import Model, Price

if TYPE_CHECKING:
    from reflection.llm.embedding import Vector

_Result = TypeVar("_Result")

# A busy laptop reads a prompt this slowly, and sends nothing until it has finished.
_LOCAL_TOKENS_A_SECOND = 4
# A model may think unseen for this many times the time-out.
_PATIENCE_FOR_THINKING = 5
_local_calls = Slots()


class Cache(Protocol):
    """Replies by owner and key, so that an identical request is not paid for twice."""

    def get(self, owner: str, key: str) -> str | None: ...
    def put(self, owner: str, key: str, value: str) -> None: ...


class Caller:
    """Makes one owner's calls. `key_for` gives the key for a base URL.

    Without `retries` it only tests a model: it waits out neither faults nor long thinking.
    """

    def __init__(
        self,
        *,
        key_for: Callable[[str], SecretStr | None],
        timeout: float,
        owner: str,
        budgets: Sequence[Budget] = (),
        queue: Queue | None = None,
        cache: Cache | None = None,
        finished: Sequence[Call] = (),
        record: Callable[[Call], object] | None = None,
        retries: bool = True,
    ) -> None:
        self._retries = retries
        self._key_for = key_for
        self._timeout = timeout
        self._owner = owner
        self._budgets = budgets
        self._queue = queue
        self._cache = cache
        self._finished = [call for call in finished if not _is_cut_by_budget(call)]
        self._cut_at = {c.fingerprint: c.usage.output_tokens for c in finished if _is_cut_by_budget(c)}
        self._record = record or (lambda _: None)
        self._allowances: defaultdict[str, Allowance] = defaultdict(Allowance)
        for call in finished:
            if not (call.cached or call.usage.estimated):
                self._allowances[call.model].correct(estimate_prompt(call.messages), call.usage.input_tokens)
        self.unfinished: list[Usage] = []
        """What was spent on calls that failed or were stopped, of which there is no `Call`."""

    async def call(self, request: Request, listener: Listener | None = None) -> Call:
        """The model's reply, which may be empty or cut off. Raises ModelError or BudgetError."""
        listener = listener or (lambda _: None)
        fingerprint = fingerprint_of(request)
        if earlier := next((call for call in self._finished if call.fingerprint == fingerprint), None):
            self._finished.remove(earlier)
            return earlier
        cache_key = _cache_key(request)
        if cached := await self._from_cache(cache_key):
            listener(Tokens(cached.text))
            self._record(cached)
            return cached
        price = await asyncio.to_thread(load_client, request.model)
        allowance, dialect = self._allowances[request.model.name], Dialect(request)
        cut_at = self._cut_at.get(fingerprint, 0)
        pending = Pending(request, fingerprint, listener, dialect, price, allowance, self._retries, cut_at)

        async def attempt(key: SecretStr | None) -> Call:
            async with self._reach(pending, key) as route:
                return await Attempt(pending, route, self._budgets).make()

        def adapt(error: RedraftError) -> bool:
            return dialect.adapt(error) if isinstance(error, Fault) else dialect.economise()

        try:
            call = await self._persist(request.model, listener, attempt, adapt)
        except BaseException:
            self.unfinished += pending.spent
            raise
        self._record(call)
        if _is_cut_by_budget(call):
            raise BudgetError(CUT_BY_BUDGET)
        if self._cache is not None and call.text.strip():
            self._cache.put(self._owner, cache_key, call.model_dump_json())
        return call

    async def embed(self, model: Model, texts: Sequence[str], seconds: float) -> tuple[list["Vector"], Usage]:
        """A vector for each text, and what they cost. Raises ModelError or BudgetError."""
        from reflection.llm import embedding

        price = expected_price(model, await asyncio.to_thread(price_of, model))
        claim = Claim(input_tokens=Allowance().of(embedding.tokens_in(texts)), output_tokens=1, price=price)

        async def attempt(key: SecretStr | None) -> tuple[list["Vector"], Usage]:
            hold, spent = Hold(self._budgets), list[Usage]()
            try:
                await hold.reserve(claim)
                vectors = await embedding.embed(model, texts, key, seconds, price=price, record=spent.append)
            except BaseException:
                self.unfinished += spent
                raise
            finally:
                hold.settle(total(spent) if spent else Usage(cost_usd=cost_of(price, 0, 0)))
            return vectors, total(spent)

        return await self._persist(model, lambda _: None, attempt, lambda _: False)

    def disown(self, request: Request) -> None:
        """Its reply was of no use, so the cache must not give it again."""
        if self._cache is not None:
            self._cache.put(self._owner, _cache_key(request), "")

    async def _from_cache(self, key: str) -> Call | None:
        stored = None if self._cache is None else await asyncio.to_thread(self._cache.get, self._owner, key)
        if not stored:
            return None
        try:
            call = Call.model_validate_json(stored)
        except ValidationError:
            return None  # Stored by another version.
        return call.model_copy(update={"cached": True, "usage": Usage(cost_usd=0)})

    async def _persist(
        self,
        model: Model,
        listener: Listener,
        attempt: Callable[[SecretStr | None], Awaitable[_Result]],
        adapt: Callable[[RedraftError], bool],
    ) -> _Result:
        """Attempt a call until it works, getting round refusals and waiting out faults that pass."""
        asked_at, retries, failures, served = time.monotonic(), 0, 0, 0
        throttle = Throttle()
        while True:
            try:
                async with self._queue.turn(self._owner, model, listener) if self._queue else nullcontext():
                    # Only now, since a room's queue may refuse the model that the key is for.
                    key = self._key_for(model.base_url) if model.base_url else None
                    throttle = throttle_of(model.base_url or model.name, key)
                    async with throttle.turn(model.name, asked_at, listener):
                        return await attempt(key)
            except BudgetError as error:
                if adapt(error):
                    continue
                raise
            except Fault as fault:
                if adapt(fault):
                    listener(Waiting(Message.of("llm.adapting")))
                    continue
                failures += 1
                if fault.is_busy and throttle.served[model.name] > served and failures < retry.MOST_ATTEMPTS:
                    retries, served = (
                        0,
                        throttle.served[model.name],
                    )  # It serves others, so our turn will come.
                pause = retry.pause_after(fault, retries) if self._retries else None
                if pause is None:
                    if model.is_local and fault.kind in ("unreachable", "broken", "silence"):
                        raise ModelError("llm.local_failed") from fault
                    raise
                busy = fault.is_busy
            # While it serves other calls, fewer at once is remedy enough, and nobody else need pause.
            if busy and self._queue and not throttle.under_way:
                self._queue.throttled(model, pause)
            listener(Waiting(Message.of("llm.waiting" if busy else "llm.retrying", n=math.ceil(pause))))
            retries += 1
            await asyncio.sleep(retry.with_jitter(pause))

    @asynccontextmanager
    async def _reach(self, pending: Pending, key: SecretStr | None) -> AsyncIterator[Route]:
        """For a local model, this starts its server and waits for room on it."""
        model, dialect = pending.request.model, pending.dialect
        if not model.is_local:
            if not model.base_url:
                raise ModelError("llm.no_endpoint", model=model.name)
            patience = _PATIENCE_FOR_THINKING if self._retries else 1
            yield Route(model.base_url, key, self._timeout, self._timeout * patience)
            return
        from reflection.llm import local

        server = await local.serve(model.name, pending.listener)
        dialect.fit(server.context)
        prompt = self._allowances[model.name].of(estimate_prompt(dialect.turns))
        # A short prompt may have to wait while others are read.
        timeout = self._timeout + max(prompt, LONGEST_SHARED_PROMPT) / _LOCAL_TOKENS_A_SECOND
        dialect.catch_up(prompt)
        async with _local_calls.take(
            model.name, share_of(prompt, dialect.cap.total, server.context), pending.listener
        ):
            yield Route(server.base_url, server.key, timeout, timeout)


def fingerprint_of(request: Request) -> str:
    """Leaves out the URL and the price, which may be corrected before a run is resumed."""
    return _hash(request.model_dump_json(exclude={"model": {"base_url", "price"}}))


def _cache_key(request: Request) -> str:
    return _hash(f"{request.model.base_url} {fingerprint_of(request)}")


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def load_client(model: Model) -> Price | None:
    """LangChain and the price list take seconds to import: do it off the event loop, so that Stop works."""
    importlib.import_module("reflection.llm.chat")
    return price_of(model)


def _is_cut_by_budget(call: Call) -> bool:
    return any(note.key == CUT_BY_BUDGET for note in call.notes)
