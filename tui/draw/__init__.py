"""Pure functions from results to styled rows, shared by the panes and the commands."""
