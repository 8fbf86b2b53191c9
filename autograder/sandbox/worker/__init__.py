"""Everything that runs in the same process as student code. The judge trusts none of it."""
