"""The working of each algorithm as a book of pages, for the pane and for `bntui explain`."""

from __future__ import annotations

from collections.abc import Sequence

from bncore.working import Enumeration, GibbsMoves, Question, Samples
from tui.draw.working.factors import EliminationBook
from tui.draw.working.page import Book
from tui.draw.working.samples import GibbsBook, SampleBook
from tui.draw.working.terms import EnumerationBook


def work_out(question: Question, method: str, order: Sequence[str] = (), seed: int = 0) -> Book:
    """All the slow work is done here, so that turning a page is quick."""
    if method == "elimination":
        return EliminationBook(question, order)
    if method == "enumeration":
        return EnumerationBook(Enumeration(question))
    if method == "gibbs":
        return GibbsBook(GibbsMoves(question, seed))
    return SampleBook(Samples(question, method == "rejection", seed))
