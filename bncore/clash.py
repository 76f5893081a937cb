"""Narrowing impossible evidence down to the findings that clash."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from bncore.evidence import Finding, Kind
from bncore.progress import checkpoint


def fewest(
    findings: Sequence[Finding], is_impossible: Callable[[Sequence[Finding]], bool]
) -> list[Finding]:
    """Findings that are still impossible, of which none can be dropped.

    Long stretches are tried first, so a few culprits among thousands take few tries.
    """
    clash = list(findings)
    stretch = len(clash)
    while True:
        stretch = (stretch + 1) // 2
        before, start = len(clash), 0
        had_do = any(finding.kind is Kind.DO for finding in clash)
        while start < len(clash):
            checkpoint()
            rest = clash[:start] + clash[start + stretch :]
            if rest and is_impossible(rest):
                clash = rest
            else:
                start += stretch
        # Dropping a `do` changes the network, so that a finding kept earlier may now go.
        if stretch <= 1 and (len(clash) == before or not had_do):
            return clash
