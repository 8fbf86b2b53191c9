"""Other people's tests, run as they are inside the confined worker."""
