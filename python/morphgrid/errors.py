"""Failures that are shown as a message, without a traceback."""


class MorphgridError(Exception):
    """Something failed, and the message says what."""

    exit_status = 1


class UserError(MorphgridError):
    """The user can mend this: the message names the place, the cause and what to do."""

    exit_status = 2
