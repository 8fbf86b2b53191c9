"""The judge's side of the sandbox: it starts, watches and talks to workers."""
