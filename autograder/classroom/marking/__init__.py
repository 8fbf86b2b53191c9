"""Students' answers, what markers entered about them, and the groups and pairs among them."""
