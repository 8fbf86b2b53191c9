"""`import`: turning nbgrader's and Otter's source notebooks into modules. See `modules.py`."""
