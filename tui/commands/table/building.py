"""The actions for editing and saving. Those that edit turn edit mode on."""

from tui.commands.action import Action

_NODES, _STATES, _FILES = "completion.nodes", "completion.states", "completion.files"
_ARROWS = "structure.arrows"

ACTIONS: tuple[Action, ...] = (
    Action("edit", ("e",), "turn edit mode on or off", "edit_mode.toggle"),
    Action("editor", ("E",), "open the file in $EDITOR, at this node", "editor.open_editor"),
    Action("write", (), "save, or save as FILE", "saving.write", "[FILE]", _FILES, ("w", "save")),
    Action("save-as", (), "save under another name or format", "saving.save_as", "[FILE]", _FILES),
    Action("write-quit", (), "save and quit", "saving.write_quit", aliases=("wq", "x")),
    Action("save-targets", (), "write the pinned targets into the file", "saving.save_targets"),
    Action("new", (), "start an empty network", "edit_mode.new_network", "[NAME]"),
    Action("set", (), "set the table's cell at the cursor", "edit_mode.set_chance", "CHANCE"),
    Action("add-node", (), "add a node", "structure.add_node", "[NAME [STATE...]]"),
    Action("add-child", (), "add a child of this node", "structure.add_child", "[NAME [STATE...]]"),
    Action("rename-node", (), "rename this node", "structure.rename_node", "[NAME]"),
    Action("remove-node", (), "remove a node", "structure.remove_node", "[NODE]", _NODES),
    Action("add-arrow", (), "add an arrow", "structure.add_arrow", "[PARENT [CHILD]]", _ARROWS),
    Action(
        "remove-arrow", (), "remove an arrow", "structure.remove_arrow", "[PARENT [CHILD]]", _ARROWS
    ),
    Action("add-state", (), "add a state to this node", "states.add", "[NAME]"),
    Action("rename-state", (), "rename a state", "states.rename", "[STATE [NAME]]", _STATES),
    Action("remove-state", (), "remove a state", "states.remove", "[STATE]", _STATES),
    Action("order-states", (), "put the states in another order", "states.order", "[STATE...]"),
    Action("noisy", (), "turn this node noisy, or plain again", "structure.toggle_noisy"),
    Action("describe", (), "set this node's label, about and cost", "describing.node"),
    Action("describe-network", (), "set the network's name and about", "describing.network"),
)
