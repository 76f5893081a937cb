"""Three drawings of the graph: a whiteboard of boxes, lanes, and one node's neighbourhood.

All keep to one rule, so that they read the same in ASCII: lines are joined only at a corner or
a junction, and a line that passes straight through another merely crosses it.
"""
