"""What the readers of running text share."""

from dataclasses import dataclass, field

from morphgrid.errors import UserError
from morphgrid.languages.base import Language

SAMPLE_LINES = 500
"""A file's format is detected from this many lines at its start."""
TITLE_ROWS = 5
"""This many lines may stand above a table or a numbered list."""


class NotProseError(UserError):
    """The file is of a kind that holds no running text, or none that we can read."""

    def __init__(self, origin: object, kind: str, advice: str = "Convert it to plain text") -> None:
        super().__init__(f"{origin}: this seems to be {kind}, which is not read as text. {advice}.")
        self.kind = kind


@dataclass
class Reading:
    """The options for reading a source of text, and a record of what was skipped."""

    language: Language | None = None
    """Its dictionary helps to rejoin broken words, and its alphabet to choose a table's column."""
    by_line: bool = False
    """Whether the lines of plain text are kept as they are, even if they are hard-wrapped."""
    named_only: bool = False
    """Whether a table with headings is read only if a column is named `text` or the like."""
    unread: dict[str, str] = field(default_factory=dict)
    """The files of a folder or an archive that were not read, each with what it seems to be."""
    notes: list[str] = field(default_factory=list)
    """Remarks for the user, such as which column of a table was read."""

    def knows(self, word: str) -> bool:
        """Return whether the language's dictionary has the word."""
        return self.language is not None and self.language.knows(word)

    def note(self, text: str) -> None:
        """Keep a remark for the user, once."""
        if text not in self.notes:
            self.notes.append(text)
