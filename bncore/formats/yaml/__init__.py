"""bntui's own file format. Nothing is imported here, so that reading does not load the patcher.

Reading: `tree` parses and keeps positions (`runs` speeds it up); `reader` and `tables` make a
network of it.
Writing afresh: `writer` describes a network, and `layout` turns that into text.
Saving over a file: `patch` revises the old tree, with `matching` and the `revise_*` modules;
`splice` changes only the text that differs; `saving` checks the disk and writes.
"""
