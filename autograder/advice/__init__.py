"""Naming the mistake behind a failure, from public inputs alone. No mark depends on it."""
