"""Recipe -> tasks. Each module plans a few stages, and asks the earlier ones for what it needs."""
