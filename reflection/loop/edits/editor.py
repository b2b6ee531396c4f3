"""One round of edits. Each is verified against the text as the edits before it left it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial, reduce

from reflection import checks
from reflection.checks.counting import COUNTERS, words
from reflection.checks.ranges import amount
from reflection.i18n import Message, t
from reflection.llm.tokens import estimate
from reflection.loop import judging, prompts, verdicts
from reflection.loop.context import Context
from reflection.loop.edits import by_code, choosing, faults, guards
from reflection.loop.edits.faults import Fault
from reflection.replies import UnusableReplyError, passage_of
from reflection.schema.findings import Edit, Source
from reflection.schema.recipe import Words
from reflection.schema.run import Round
from reflection.text.passages import Span, passages

_MOST_CALLS = 40
_SPARE_TOKENS = 64
_ASKED_FOR_TOKENS = 256
"""More room for a passage that a critic or a person wants changed, which may be to grow."""
_SHORTENED_TO = 0.6


class Editor:
    def __init__(self, context: Context, base: Round) -> None:
        self._context, self._base, self._run = context, base, context.run
        self._writer, self._language = self._run.setup.recipe.writer, self._run.setup.language
        self._calls, self._is_small = 0, self._run.setup.models.writer.is_local
        self.text = base.draft
        self.edits: list[Edit] = []

    async def mend(self) -> None:
        """Words first, then the length that they leave, then the form that code can set."""
        for place in faults.places(self._run, self._base):
            shift = len(self.text) - len(self._base.draft)
            span = Span(place.span.start + shift, place.span.end + shift)
            if not await self._rewrite(span, place.faults):
                await self._drop(span, place.faults)
        failed = [] if self._run.is_instructed else faults.failed_checks(self._base)
        for check in failed:
            if self._fails(check) and faults.lacks_words(self._run, check, self.text):
                await self._work_in(check)
        for check in failed:
            if faults.resizes(self._run, check, self.text):
                await self._shorten(check)
            if faults.resizes(self._run, check, self.text):
                await self._lengthen(check)
        for check in failed if self._writer.by_code else ():
            if self._fails(check) and (change := by_code.mend(check, self.text)):
                await self._try(*change, [Fault(faults.reason_of(check), "", check.spec)], by="code")

    async def _rewrite(self, span: Span, wrong: Sequence[Fault], *, tries: int | None = None) -> bool:
        """Whether an edit was kept. One that mends only some of the faults is followed by another."""
        assert self._writer.edit is not None
        kept, told = False, ""
        plain = by_code.without_marks({fault.words for fault in wrong}, self.text[slice(*span)])
        plain = plain if self._writer.by_code and self._is_small else None
        # Asked to avoid a mark, a small model only deletes it, if it does anything.
        if plain and not await self._try(span, plain, wrong, by="code"):
            return True
        for _ in range(tries or self._writer.edit_tries):
            if not wrong or self._calls >= _MOST_CALLS:
                break
            new = await self._ask(self._writer.edit, span, wrong, told)
            target = span if new != "" else choosing.with_spacing(self.text, span)
            if refusal := await self._try(target, new, wrong):
                # A small model takes the refusal for the passage, and rewrites that.
                told = "" if self._is_small else t("prompt.refused", self._language, why=refusal)
                continue
            kept, told, span = True, "", Span(span.start, span.start + len(new or ""))
            wrong = [fault for fault in wrong if self._is_still_at(span, fault)]
        return kept

    async def _drop(self, span: Span, wrong: Sequence[Fault]) -> None:
        """A small model may never give up a forbidden word. Its sentence goes, if the text can spare it."""
        forbidden = all(fault.check and checks.parse(fault.check).negated for fault in wrong)
        if forbidden and self._is_small and self._writer.by_code and not self._run.is_users_text:
            cut = choosing.with_spacing(self.text, span)
            spare = choosing.spare_sentences(self.text, "\n".join(self._run.given))
            if cut in spare and not self._by_checks(cut, "", wrong):
                await self._try(cut, "", wrong, by="code")

    async def _work_in(self, check: checks.Check) -> None:
        """A missing word goes into a passage that is there, or else into a new sentence."""
        for term in check.terms[:1] if check.type.endswith("-any") else check.terms:
            alone = f"{check.type.removesuffix('-all')}:{term}" if check.type.endswith("-all") else check.spec
            refused = 0
            while checks.shortfall(alone, self.text) and refused < self._writer.edit_tries:
                spans = choosing.nearest_in_meaning(self.text, f"{term} {self._run.task}")
                spans = [span for span in spans if term.casefold() not in self.text[slice(*span)].casefold()]
                rewords = bool(spans) and not refused and self._writer.edit_tries > 1
                asked = t("prompt.with_word" if rewords else "prompt.add_word", self._language, words=term)
                fault = Fault(faults.reason_of(check), asked, check.spec)
                kept = await (
                    self._rewrite(spans[0], [fault], tries=1) if rewords else self._add(check, fault, 0)
                )
                refused += not kept

    async def _lengthen(self, check: checks.Check) -> None:
        refused = 0
        while choosing.gap(check, self.text) > 0 and refused < self._writer.edit_tries:
            size = choosing.to_add(check, self.text) if check.type in choosing.SHORTENED else 0
            wanted = amount(size, check.type) if size else amount(1, "sentences")
            fault = Fault(
                faults.reason_of(check), t("prompt.add_about", self._language, amount=wanted), check.spec
            )
            refused += not await self._add(check, fault, 2 * size)

    async def _add(self, check: checks.Check, fault: Fault, room: int) -> bool:
        after = choosing.to_follow(check, self.text)
        if after is None or self._writer.add is None or self._calls >= _MOST_CALLS:
            return False
        span, spacing = after
        old, new = self.text[slice(*span)], await self._ask(self._writer.add, span, [fault], room=room)
        if room and new and new.startswith(old[:-1]) and not new.startswith(old):
            # Asked what comes next, a small model often makes the last sentence longer, which does as well.
            return not await self._try(span, " ".join(new.split()), [fault])
        new = new and spacing + " ".join(new.removeprefix(old).split())
        place = Span(span.end, span.end)
        return not await self._try(place, self._sound_start(place, new, fault) if new else None, [fault])

    def _sound_start(self, place: Span, new: str, fault: Fault) -> str:
        """As many of the first sentences of `new` as code would not refuse; all of it, if there are none."""
        starts = (new[: span.end] for span in reversed(passages(new)[:-1]))
        return next((text for text in (new, *starts) if not self._by_guards(place, text, [fault])), new)

    async def _shorten(self, check: checks.Check) -> None:
        """A model's draft loses the sentences that matter least. A person's sentences are only tightened."""
        fault = Fault(faults.reason_of(check), "", check.spec)
        while choosing.gap(check, self.text) < 0 and not self._run.is_users_text:
            cut = await asyncio.to_thread(self._best_cut, check, fault)
            if cut is None or await self._try(cut, "", [fault], by="code"):
                break
        tried: set[str] = set()
        refused = 0
        while (
            check.type in choosing.SHORTENED
            and refused < self._writer.edit_tries
            and (gap := choosing.gap(check, self.text)) < 0
        ):
            span = next(
                (s for s in choosing.to_shorten(self.text) if self.text[slice(*s)] not in tried), None
            )
            if span is None:
                break
            tried.add(old := self.text[slice(*span)])
            size = COUNTERS[check.type](old)
            most = amount(max(round(size * _SHORTENED_TO), size + gap - 1), check.type)
            shorter = Fault(fault.reason, t("prompt.shorten_to", self._language, amount=most), check.spec)
            refused += not await self._rewrite(span, [shorter], tries=1)
            tried.add(self.edits[-1].new if self.edits else "")

    def _best_cut(self, check: checks.Check, fault: Fault) -> Span | None:
        """The stretch that matters least, of those that neither overshoot nor break a check."""
        for span in choosing.to_cut(check, self.text, "\n".join(self._run.given)):
            if choosing.gap(check, self._with(span, "")) <= 0 and not self._by_checks(span, "", [fault]):
                return span
        return None

    async def _ask(
        self, prompt: Words, span: Span, wrong: Sequence[Fault], told: str = "", *, room: int = 0
    ) -> str | None:
        """The model's words: empty if it would delete the passage, and None if its reply is of no use."""
        old, self._calls = self.text[slice(*span)], self._calls + 1
        feedback = list(filter(None, [*(fault.feedback for fault in wrong), told]))
        turns = prompts.for_passage(self._run, prompt, self.text, old, feedback)
        room += 0 if all(fault.check for fault in wrong) else _ASKED_FOR_TOKENS
        cap = min(self._writer.max_tokens, 2 * estimate(old) + room + _SPARE_TOKENS)
        request = self._context.request("writer", turns, temperature=self._writer.temperature, max_tokens=cap)
        # The same passage may be asked for twice, and must not be given one cached reply.
        request = request.model_copy(update={"sample": request.sample + 10**9 * self._calls})
        one_line = prompt is self._writer.edit and "\n" not in old and not any(f.by_person for f in wrong)
        new = passage_of(await self._context.call(request), old, one_line=one_line)
        for check in map(checks.parse, self._run.setup.checks) if new and self._writer.by_code else ():
            new = new if self._fails(check) else by_code.in_case(check, new or "")
        return new

    async def _try(
        self, span: Span, new: str | None, wrong: Sequence[Fault], by: Source = "model"
    ) -> Message | None:
        """Record an edit, and keep it unless there is a cause to refuse it, which is returned."""
        refusal = Message.of("edit.no_reply") if new is None else await self._refusal(span, new, wrong, by)
        reasons = {fault.reason.text: fault.reason for fault in wrong}.values()
        reason = reduce(lambda one, other: Message.of("edit.both", one=one, other=other), reasons)
        self.edits.append(
            Edit(
                old=self.text[slice(*span)],
                new=new or "",
                why=reason.text,
                kept=refusal is None,
                refused_because=refusal.text if refusal else None,
                start=span.start,
                by=by,
                reason=reason,
                refusal=refusal,
            )
        )
        if refusal is None:
            self.text = self._with(span, new or "")
        return refusal

    async def _refusal(self, span: Span, new: str, wrong: Sequence[Fault], by: Source) -> Message | None:
        after = self._with(span, new)
        if not after.strip():
            return Message.of("edit.too_short", was=words(self.text), now=0)
        if refusal := (self._by_guards if by == "model" else self._by_checks)(span, new, wrong):
            return refusal
        # Last, because these take a call.
        if by == "model" and new and await self._spoils(self.text[slice(*span)], new):
            return Message.of("edit.reads_badly")
        for result in self._base.checks:
            check, aimed = checks.parse(result.check), any(fault.check == result.check for fault in wrong)
            if check.by_judge and (result.passed or aimed):
                now = await judging.verdict(self._context, check.spec, after)
                if result.passed and not now.passed:
                    return Message.of("edit.breaks", label=check.words("label"))
                if any(quote in new for quote in now.quotes):
                    return Message.of("edit.fault_stays")
        return None

    async def _spoils(self, old: str, new: str) -> bool:
        """Whether a small critic finds the grammar broken. A capable one rereads the whole draft anyway."""
        critic = self._run.setup.recipe.critic
        if not (critic and critic.where and critic.sense and verdicts.is_small(self._run.setup)):
            return False
        ask = partial(
            verdicts.yes_or_no, self._context, critic.where, criterion=critic.sense.of(self._language)
        )
        with suppress(UnusableReplyError):
            return not (await ask(new.strip())).met and (not old or (await ask(old)).met)
        return False

    def _by_guards(self, span: Span, new: str, wrong: Sequence[Fault]) -> Message | None:
        """All that code can hold against a model's words."""
        return guards.of_wording(self._run, self.text, span, new, wrong) or self._by_checks(span, new, wrong)

    def _by_checks(self, span: Span, new: str, wrong: Sequence[Fault]) -> Message | None:
        return guards.of_checks(self._run, self.text, self._with(span, new), wrong)

    def _with(self, span: Span, new: str) -> str:
        return self.text[: span.start] + new + self.text[span.end :]

    def _fails(self, check: checks.Check) -> bool:
        return checks.evaluate(check.spec, self.text, self._run.given).failed

    def _is_still_at(self, span: Span, fault: Fault) -> bool:
        spots = checks.places(fault.check, self.text, self._run.given) if fault.check and fault.words else []
        return any(span.start <= s.start < span.end and self.text[slice(*s)] == fault.words for s in spots)
