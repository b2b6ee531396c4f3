"""One request to an endpoint, read to its end or to a named fault."""

import asyncio
import codecs
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from typing import Any

import httpx2
from pydantic import SecretStr

from reflection.llm import http
from reflection.llm.faults import Fault, Kind, fault, from_exception, from_response, scrub
from reflection.llm.pacing import Rest, once_a_batch, paced
from reflection.llm.reply import Reply

# Searched for, since endpoints add to these: Gemini says `content_filter: RECITATION`.
_FILTERED = re.compile(r"filter|sensitive|safety|recitation|refusal|prohibited|blocklist|spii|guardrail")
_FAILED = {"network_error", "error", "insufficient_system_resource", "abort"}
_LARGEST_EVENT_BYTES = 8 * 1024**2
# After the finish reason only the usage is still to come.
_LINGER_SECONDS = 3


@dataclass(frozen=True)
class Stream:
    base_url: str
    model: str
    key: SecretStr | None
    timeout: float
    """Seconds without a token. Keep-alive comments do not count, or a call could hang for ever."""
    thinking_timeout: float
    """The same, until the answer begins."""
    reply: Reply
    extend: Callable[[], Awaitable[None]]
    """Finds more tokens for a reply that needs them, or raises BudgetError."""

    async def read(self, payload: dict[str, Any]) -> None:
        """Fill `reply`. Cancelling this closes the connection."""
        failure = None
        try:
            await self._post(payload)
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
            failure = from_exception(error, url=self.base_url, key=self.key)
        # Raised out here so that the client's exception, which may quote the key, is not chained to it.
        reason = self.reply.finish_reason
        if reason is None:
            if failure and failure.kind == "silence":
                # Some endpoints hold back even the headers while the model thinks.
                self.reply.accepted = self.reply.timed_out = True
            raise failure or self._fault("broken")
        if _FILTERED.search(reason) or reason in _FAILED:
            raise self._fault("broken" if reason in _FAILED else "filtered", reason)
        self.reply.tell(last=True)

    async def _post(self, payload: dict[str, Any]) -> None:
        url = http.address(self.base_url, "chat/completions")
        headers = {"Content-Type": "application/json", **http.authorization(self.key)}
        content = json.dumps(payload, ensure_ascii=False).encode(errors="replace")
        client = http.client_for(url)
        async with (
            asyncio.timeout(self.thinking_timeout) as silence,
            client.stream("POST", url, content=content, headers=headers) as response,
        ):
            self.reply.accepted = response.is_success
            with paced() as rest, once_a_batch(partial(self._pass_on, silence)) as heard:
                other = await self._read_events(response, heard, rest)
        if not response.is_success:
            raise self._reported(response.status_code, other, response.headers)
        if other.strip() and not self.reply.deltas and not self.reply.finish_reason:
            self._read_whole(other)

    async def _read_events(self, response: httpx2.Response, heard: Callable[[], None], rest: Rest) -> bytes:
        """Add each event to the reply, and return whatever in the body is not an event."""
        reply, unfinished, other = self.reply, b"", bytearray()
        async with aclosing(response.aiter_bytes()) as blocks:
            async for block in blocks:
                before = (reply.deltas, reply.finish_reason)
                *lines, unfinished = (unfinished + block).replace(b"\r", b"\n").split(b"\n")
                for line in lines:
                    other += self._read_line(line)
                    if reply.abandoned:
                        return b""
                    if reply.needs_extending and not reply.finish_reason:
                        await self.extend()
                if len(other) + len(unfinished) > _LARGEST_EVENT_BYTES:
                    raise self._fault("wrong_url")
                if (reply.deltas, reply.finish_reason) != before:
                    heard()
                    if not reply.finish_reason:
                        await rest()
        return bytes(other + self._read_line(unfinished))

    def _pass_on(self, silence: asyncio.Timeout) -> None:
        self.reply.tell()
        if not silence.expired():
            silence.reschedule(asyncio.get_running_loop().time() + self._patience())

    def _patience(self) -> float:
        if self.reply.finish_reason:
            return min(self.timeout, _LINGER_SECONDS)
        return self.timeout if self.reply.answered_at else self.thinking_timeout

    def _read_line(self, line: bytes) -> bytes:
        line = line.removeprefix(codecs.BOM_UTF8)
        if not line or line.startswith((b":", b"event:", b"id:", b"retry:")):
            return b""
        if not (line.startswith(b"data:") and self.reply.accepted):
            return line.removeprefix(b"data:") + b"\n"
        if (data := line[5:].strip()) == b"[DONE]":
            self.reply.end()
        elif data:
            self._add(data)
        return b""

    def _read_whole(self, body: bytes) -> None:
        """An endpoint that does not stream sends one JSON object; a web page sends anything else."""
        if not body.lstrip().startswith((b"{", b"[")):
            self.reply.accepted = False
            raise self._fault("wrong_url")
        self._add(body)
        self.reply.end()
        if not self.reply.deltas and not self.reply.finish_reason:
            raise self._reported(200, body)

    def _add(self, data: bytes) -> None:
        try:
            chunk = json.loads(data.decode(errors="replace"))
            if not chunk.get("error") and chunk.get("object") != "error":
                return self.reply.add(chunk)
        except (ValueError, TypeError, AttributeError, LookupError, OverflowError, RecursionError):
            pass  # Whatever is not a chunk is reported below, in the endpoint's own words.
        raise self._reported(200, data)

    def _reported(self, status: int, body: bytes, headers: httpx2.Headers | None = None) -> Fault:
        self.reply.accepted = self.reply.deltas > 0
        text = body.decode(errors="replace")
        return from_response(status, text, headers, url=self.base_url, model=self.model, key=self.key)

    def _fault(self, kind: Kind, detail: str = "") -> Fault:
        return fault(kind, url=self.base_url, model=self.model, detail=scrub(detail, self.key))
