"""The network's story, the selected node's place in it, and the findings."""

from __future__ import annotations

from bncore.text import count, listing
from tui.draw.findings import describe
from tui.draw.text import Row, wrap
from tui.panes.base import ListPane, Sheet


class AboutPane(ListPane):
    def title(self) -> str:
        return "About"

    def sheet(self, width: int) -> Sheet:
        session, network = self.session, self.session.network
        size = f"{count(len(network), 'node')}, {count(network.arrows, 'arrow')}"
        rows = wrap([(session.title, "heading"), (f"  {size}", "dim")], width)
        rows += wrap(network.about.strip()[:20_000], width) if network.about else []
        for note in network.notes:
            rows += wrap(f"Note: {note}", width, "warning")
        if session.live.over_budget:
            rows += wrap(f"Sampled, because {session.live.over_budget}.", width, "warning")
        if network.scenarios:
            rows += _fact("Scenarios", listing(network.scenarios), width)
        if session.findings:
            rows += [[], [("Findings", "heading")]]
            rows += [[(describe(finding), "evidence")] for finding in session.findings[-12:]]
            if len(session.findings) > 12:
                rows.append([(f"and {len(session.findings) - 12:,} earlier", "dim")])
        return Sheet([*rows, [], *self._node(width)] if len(network) else rows)

    def _node(self, width: int) -> list[Row]:
        network, node = self.session.network, self.session.node
        rows = wrap([(node.name, "heading"), (f"  {node.label}", "dim")], width)
        rows += wrap(node.about.strip()[:20_000], width) if node.about else []
        children = [network.names[child] for child in network.children[network.index[node.name]]]
        facts = {"States": node.states, "Parents": node.parents, "Children": children}
        for label, names in facts.items():
            rows += _fact(label, listing(names, most=24), width) if names else []
        if node.cost is not None:
            rows += _fact("Cost of observing", f"{node.cost:g}", width)
        if node.name in self.session.view.unobservable:
            rows.append([("Cannot be observed", "dim")])
        return rows


def _fact(label: str, text: str, width: int) -> list[Row]:
    return wrap([(f"{label}: ", "dim"), (text, "")], width, indent=2)
