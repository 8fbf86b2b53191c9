"""Deriving each assignment's marks, and the term's totals, from the gradebook."""
