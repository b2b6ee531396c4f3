"""The Studio's way to the graph and the slides of a run."""

import streamlit as st

from reflection.loop.route import visits
from reflection.schema.run import Run
from reflection.ui.graph import run_graph
from reflection.ui.replay.screen import present_link
from reflection.ui.session import bench, tr, visitor


def graph_expander(run: Run) -> bool:
    """Whether it is open. It is drawn only then, since it reads the run's whole log."""
    expander = st.expander(
        tr("graph.title"), icon=":material/account_tree:", key="studio-graph-open", on_change="rerun"
    )
    if expander.open:
        with expander:
            log = bench().events(run.id, owner=visitor().owner)[: run.length]
            run_graph(run, visits(run.id, log, under_way=run.active), key="studio")
            present_link(tr("replay.title"), run=run.id)
    return bool(expander.open)
