"""Python source, read as data and never run: blocks, names, imports and bans."""
