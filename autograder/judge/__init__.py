"""Reaching a verdict with pytest and Hypothesis, in a process where student code never runs."""
