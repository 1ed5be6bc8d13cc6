"""Typed tasks, their records, and running the stale ones on this machine or a cluster."""
