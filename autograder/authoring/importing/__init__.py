"""`import`: turning nbgrader's source notebooks into modules. Start at `convert.py`."""
