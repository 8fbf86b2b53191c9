"""A student working alone: checking, watching, hints and pictures."""
