"""The actions for moving about, setting findings and opening files."""

from tui.commands.action import Action

NODES, FINDING, FILES = "completion.nodes", "completion.findings", "completion.networks"
STATES = "completion.states"

MOVING = (
    Action("up", ("up", "k"), "move up", "moving.up"),
    Action("down", ("down", "j"), "move down", "moving.down"),
    Action("left", ("left", "h"), "fold, go to the parent, or scroll left", "moving.left"),
    Action("right", ("right", "l"), "unfold, go to a child, or scroll right", "moving.right"),
    Action("page-up", ("pageup",), "move up a page", "moving.page_up"),
    Action("page-down", ("pagedown",), "move down a page", "moving.page_down"),
    Action("top", ("g", "home"), "go to the top", "moving.top"),
    Action("bottom", ("G", "end"), "go to the bottom", "moving.bottom"),
    Action("find", ("/",), "find a node", "moving.find", "[NODE]", NODES),
    Action("next-pane", ("tab",), "go to the next pane", "moving.next_pane"),
    Action("previous-pane", ("shift+tab",), "go to the previous pane", "moving.previous_pane"),
    Action("back", ("escape",), "stop, close or back out", "moving.back"),
    Action("choose", ("enter",), "pick a state, or use the row at the cursor", "moving.choose"),
)

FINDINGS = (
    Action(
        "state",
        tuple("1234567890"),
        "observe that state; again retracts it",
        "observing.numbered_state",
        "NUMBER",
    ),
    Action("next-state", ("space",), "next possible state, then none", "observing.next_state"),
    Action(
        "observe",
        (),
        "add findings as text (pasting does too)",
        "observing.observe",
        "[FINDING, ...]",
        FINDING,
    ),
    Action("rule-out", ("!",), "rule states out", "finding_forms.rule_out", "[STATE]", STATES),
    Action("uncertain", ("~",), "give a likelihood or a belief", "finding_forms.uncertain"),
    Action("do", ("d",), "intervene: force a state", "finding_forms.intervene", "[STATE]", STATES),
    Action("retract", ("x",), "retract this finding", "observing.retract", "[NODE]", NODES),
    Action("retract-all", ("X",), "retract all findings", "observing.retract_all"),
    Action("findings", ("f",), "list, switch off and remove findings", "viewing.findings"),
    Action("undo", ("u",), "undo a finding or an edit", "observing.undo"),
    Action("redo", ("U",), "redo it", "observing.redo"),
)

VIEWING = (
    Action("target", ("t",), "pin or unpin as a target", "viewing.target", "[NODE]", NODES),
    Action(
        "sort",
        ("O",),
        "sort the posteriors",
        "viewing.sort",
        "[tree|change|name|file]",
        "viewing.orders",
    ),
    Action(
        "baseline",
        ("B",),
        "measure change from the last step, the prior or now",
        "viewing.baseline",
        "[last|prior|pin]",
        "viewing.baselines",
    ),
    Action("hide", ("H",), "hide or reveal the answers", "viewing.hide"),
    Action("about", ("a",), "read about the network and the node", "viewing.about"),
    Action("zoom", ("z",), "zoom the pane", "viewing.zoom"),
    Action("copy", ("y",), "copy the pane as text, or to a file", "viewing.copy", "[FILE]", FILES),
    Action("method", ("m",), "switch between exact and sampled", "viewing.method"),
)

GENERAL = (
    Action("open", ("o",), "open a network", "opening.open_network", "[NETWORK]", FILES, ("e",)),
    Action("reload", ("r",), "read the file again", "opening.reload"),
    Action("recover", (), "bring back work from a run that was cut off", "opening.recover"),
    Action("help", ("?",), "list the keys", "general.show_help"),
    Action("command", (":",), "type a command, with completion", "general.command_line"),
    Action("palette", ("ctrl+p",), "search all actions", "general.palette"),
    Action("close", ("q",), "close the pane, or quit", "general.close", aliases=("q",)),
    Action("quit", ("ctrl+c",), "quit", "general.quit_app"),
    Action("quit!", (), "quit, and drop unsaved edits", "general.force_quit", aliases=("q!",)),
    Action("suspend", ("ctrl+z",), "suspend; fg returns", "general.suspend"),
)
