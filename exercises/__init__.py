"""Your work goes here: replace each TODO, then run `autograder check`."""
