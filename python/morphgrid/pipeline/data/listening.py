"""The tasks at which the recognition of a set begins."""

from morphgrid.engine.task import Task
from morphgrid.pipeline import folders


class Listen(Task):
    """A task that reads one set's recordings. `transcribe` reruns it, and all later tasks, on new ones."""

    needs_given_files = False
    """Whether it reads files that the user computed from the recordings, and so cannot run on new ones."""

    data: folders.Speech
    subset: str
