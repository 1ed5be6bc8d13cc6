"""The tasks at which the recognition of a set begins."""

from morphgrid.engine.task import Task
from morphgrid.pipeline import folders


class Listen(Task):
    """A task that reads one set's recordings. `transcribe` runs it, and all that follows, on new ones."""

    needs_given_files = False
    """Whether it reads what the user computed from the recordings, and so cannot hear new ones."""

    data: folders.Speech
    subset: str
