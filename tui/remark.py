"""Naming explaining away on the status line, as it happens or as the answers are revealed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bncore.beliefs import Beliefs
from tui.solver import Job

if TYPE_CHECKING:
    from bncore.independence import ExplainedAway
    from tui.session import Session


def name_explaining_away(session: Session, before: Beliefs | None, after: Beliefs | None) -> None:
    """Call on every frame. It takes the place only of the step's own echo, or of `Revealed`."""
    step, said = session.document.step, session.message[0]
    echoing = said == "Revealed" or (said.startswith(step) and said.endswith(" undoes"))
    if before is None or after is None or session.view.hidden or not echoing:
        return
    if len(after.findings) < 2 or before.findings == after.findings:
        return
    from bncore.independence import explaining_away

    job: Job[ExplainedAway | None] = session.want(
        "remark", before.findings, lambda engine: explaining_away(before, after, engine), "marks"
    )
    if job.value:
        session.say(f"{step}; {job.value}", "accent")
