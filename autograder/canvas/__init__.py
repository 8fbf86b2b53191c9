"""Hand-ins from Canvas's API, and marks and feedback back to it. For instructors only."""
