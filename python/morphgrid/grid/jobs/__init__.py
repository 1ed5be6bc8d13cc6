"""What tasks do: each function fills the folder `out` from other tasks' folders, and may return notes.

A task is stale when a module that it imported changes, so these modules import no more than they use.
"""
