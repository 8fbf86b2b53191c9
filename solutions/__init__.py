"""Reference solutions: the source of every exercise."""
