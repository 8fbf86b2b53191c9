"""Grading on GitHub.

A pull request goes through `find`, `grade` and `comment`, a job each, so that student code and a
token never share a machine. `check` needs no token, and `collect` gathers work for `class grade`.
"""
