"""The baseline: the two-node LangGraph loop that tutorials build, on `ChatOpenAI` with its defaults.

It writes three drafts with a prose critique between each two. Both sides see the whole conversation.
It is told the same requirements as Redraft's writer, and does not pay to critique its last draft.
"""

import time
from collections.abc import Callable

from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, MessagesState, StateGraph
from pydantic import SecretStr

ROUNDS = 3

_WRITER = SystemMessage("You are a writer. If you are given a critique, reply with the revised text only.")
_CRITIC = SystemMessage("You are a reviewer. Critique the latest draft and recommend improvements.")


class StockLoop:
    def __init__(self, base_url: str) -> None:
        self._writer, self._critic = (
            ChatOpenAI(model=name, base_url=base_url, api_key=SecretStr("none"))
            for name in ("writer", "critic")
        )
        graph = StateGraph(MessagesState)
        graph.add_node("generate", self._generate)
        graph.add_node("reflect", self._reflect)
        graph.add_edge(START, "generate")
        graph.add_conditional_edges(
            "generate", lambda state: END if len(state["messages"]) >= 2 * ROUNDS else "reflect"
        )
        graph.add_edge("reflect", "generate")
        self._graph = graph.compile()
        self.drafted_at: list[float] = []
        """When each draft was finished, by `time.perf_counter`."""

    async def run(self, task: str, on_token: Callable[[str], None] = lambda _: None) -> str:
        """The last draft. Tokens are streamed, as they must be for a page to show them."""
        start = {"messages": [HumanMessage(task)]}
        async for mode, part in self._graph.astream(start, stream_mode=["messages", "values"]):
            if mode == "values":
                latest = part["messages"][-1]
            elif isinstance(part[0], AIMessageChunk) and part[0].content:
                on_token(part[0].content)
        return latest.text

    async def _generate(self, state: MessagesState) -> MessagesState:
        draft = await self._writer.ainvoke([_WRITER, *state["messages"]])
        self.drafted_at.append(time.perf_counter())
        return {"messages": [draft]}

    async def _reflect(self, state: MessagesState) -> MessagesState:
        task, *rest = state["messages"]
        swapped = [(HumanMessage if each.type == "ai" else AIMessage)(each.content) for each in rest]
        critique = await self._critic.ainvoke([_CRITIC, task, *swapped])
        return {"messages": [HumanMessage(critique.content)]}
