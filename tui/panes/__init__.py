"""The panes: plain classes that turn the session into rows, and know nothing of Textual."""
