"""Explaining a failure, naming the mistake behind it, and showing a result."""
