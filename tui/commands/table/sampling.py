"""The actions for sampling."""

from tui.commands.action import Action

ACTIONS = (
    Action(
        "sampler",
        ("M",),
        "choose the sampler, its seed and when it stops",
        "sampling.settings",
        "[sampled|rejection|weighting|gibbs]",
        "sampling.samplers",
    ),
    Action("convergence", ("C",), "chart an estimate as samples come in", "sampling.convergence"),
    Action("race", (), "race the four samplers against the exact value", "sampling.race"),
)
