"""Showing and storing results."""
