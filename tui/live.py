"""The posteriors on screen: which they are, whether they are current, and what they changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from bncore.beliefs import Beliefs
from bncore.errors import BeliefsCannotHold, Error, ImpossibleEvidence, LimitExceeded
from bncore.evidence import Finding, Kind, still_applying
from bncore.exact import Engine
from tui.remark import name_explaining_away
from tui.solver import Job
from tui.state import Case

if TYPE_CHECKING:
    from bncore.sampling import Estimate, Settings
    from tui.session import Session

_KEPT_RESULTS = 16


def case_of(beliefs: Beliefs) -> Case:
    return beliefs.network, beliefs.findings


def _culprits(error: Error, findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
    if isinstance(error, BeliefsCannotHold):
        return tuple(finding for finding in findings if finding.kind is Kind.BELIEF)
    return tuple(error.findings) if isinstance(error, ImpossibleEvidence) else ()


class Live:
    """`shown` is what the panes draw. Unless `fresh`, it belongs to earlier findings.

    `estimate` is `shown` when that was sampled.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.shown: Beliefs | None = None
        self.estimate: Estimate | None = None
        self.baseline: Beliefs | None = None
        self.fresh = False
        self.over_budget: Error | None = None
        self.failure = ""
        self.job: Job[Any] | None = None
        self._exact: Beliefs | None = None
        self._results: dict[Case, Beliefs] = {}
        self._good: Case | None = None
        self._fallback: tuple[Case, Callable[[], None]] | None = None

    @property
    def beliefs(self) -> Beliefs | None:
        """The posteriors for the findings on screen, if there are any to be trusted."""
        return None if self.trouble else self._if_current(self.shown)

    @property
    def exact(self) -> Beliefs | None:
        """Past the memory budget these cover only the targets and the selection."""
        return self._if_current(self._exact)

    def _if_current(self, beliefs: Beliefs | None) -> Beliefs | None:
        """A key typed ahead may have changed the findings since the last frame."""
        current = beliefs is not None and case_of(beliefs) == self.session.document.case
        return beliefs if current else None

    @property
    def sampling(self) -> bool:
        return self.session.view.sampled or self.over_budget is not None

    @property
    def trouble(self) -> str:
        """Why no numbers can be shown."""
        return self.failure or (self.estimate.trouble if self.estimate else "")

    @property
    def sampler(self) -> Settings:
        from bncore.sampling import Settings

        view = self.session.view
        view.sampler = view.sampler or Settings(memory=self.session.solver.memory).seeded()
        return view.sampler

    def if_impossible(self, instead: Callable[[], None]) -> None:
        """Should the newest finding prove impossible, do this and do not complain."""
        self._fallback = self.session.document.case, instead

    def settle(self) -> None:
        while (refusal := self._update()) and self._withdraw(refusal):
            pass
        self.baseline = self._find_baseline()
        steps = (self.session.history.previous, self.session.document)
        name_explaining_away(self.session, *(self._results.get(step.case) for step in steps))

    def _update(self) -> Error | None:
        """Ask for the current posteriors. The result is the error, if there are none."""
        session, findings = self.session, self.session.findings
        exact: Job[Beliefs] = session.want("exact", None, lambda e: e.posteriors(findings), "live")
        # Each is read once: the job may end at any moment.
        value, error = exact.value, exact.error
        self.job, self._exact, self.failure = exact, value, ""
        if value is not None or error:
            self.over_budget = error if isinstance(error, LimitExceeded) else None
        if error and not self.over_budget:
            return self._failed(error)
        if value is not None:
            self._accept(value)
        if self.sampling:
            return self._sample(past_budget=error is not None)
        self.fresh = value is not None
        if self.fresh:
            self.shown, self.estimate = value, None
        return None

    def _sample(self, past_budget: bool) -> Error | None:
        session, findings, settings = self.session, self.session.findings, self.sampler

        def sample(engine: Engine) -> Iterator[Estimate]:
            from bncore.sampling import estimates

            yield from estimates(engine.network, findings, settings)

        if past_budget:
            nodes = tuple(dict.fromkeys((*session.targets, session.view.selected)))
            part: Job[Beliefs] = session.want(
                "part", nodes, lambda engine: engine.posteriors(findings, nodes), "part"
            )
            self._exact = part.value
            if isinstance(part.error, ImpossibleEvidence | BeliefsCannotHold):
                return self._failed(part.error)
        job: Job[Estimate] = session.want("estimate", settings, sample, "sampling")
        self.job, done, value = job, job.done, job.value
        self.fresh = value is not None
        if job.error:
            return self._failed(job.error)
        if value is not None:
            self.shown = self.estimate = value
            if past_budget and not value.trouble:
                self._good = session.document.case
                # A rough early estimate would make a poor baseline.
                if done:
                    self._accept(value)
        return None

    def _failed(self, error: Error) -> Error:
        self.failure, self.fresh = str(error), False
        return error

    def _accept(self, beliefs: Beliefs) -> None:
        case = self.session.document.case
        self._good = case
        self._keep(case, beliefs)

    def _keep(self, case: Case, beliefs: Beliefs) -> None:
        self._results.pop(case, None)
        self._results[case] = beliefs
        if len(self._results) > _KEPT_RESULTS:
            del self._results[next(iter(self._results))]

    def _withdraw(self, error: Error) -> bool:
        """Go back to the last good state or, where that would lose work, switch one finding off."""
        session, history = self.session, self.session.history
        document = history.current
        culprits = _culprits(error, document.findings)
        newest = next((one for one in reversed(document.findings) if one in culprits), None)
        if newest is None:
            return False
        fallback = self._fallback
        if fallback and fallback[0] == document.case and newest == document.findings[-1]:
            self._fallback = None
            fallback[1]()
            return True
        last = history.past[-1] if history.past else None
        one_step = last and last.case == self._good and last.network is document.network
        if one_step and history.take_back():
            outcome = "Nothing changed."
        else:
            findings = tuple(one for one in document.findings if one != newest)
            history.current = document._replace(findings=findings, off=(*document.off, newest))
            outcome = f"{newest} is switched off; {session.keyboard.label('findings')} lists it."
        session.say(f"{str(error)[0].upper()}{str(error)[1:]}. {outcome}", "error")
        return True

    def _find_baseline(self) -> Beliefs | None:
        session, view = self.session, self.session.view
        network, findings = session.history.previous.case
        if view.baseline == "prior":
            network, findings = session.network, ()
        elif view.baseline == "pinned" and view.pinned:
            network, findings = view.pinned
        case = network, still_applying(network, findings)
        if not self.fresh or case == session.document.case:
            return None
        if case not in self._results:
            settings = self.sampler if self.over_budget else None

            def solve(engine: Engine) -> Beliefs | None:
                if settings is None:
                    return engine.posteriors(case[1])
                from bncore.sampling import estimate

                result = estimate(*case, settings)
                return None if result.trouble else result

            # Sampling takes seconds, which the selection's exact values must not wait out.
            lane = "baseline" if settings else "part"
            job: Job[Beliefs | None] = session.solver.want("baseline", case, network, solve, lane)
            if job.value is None:
                return None
            self._results[case] = job.value
        self._keep(case, self._results[case])
        return self._results[case]
