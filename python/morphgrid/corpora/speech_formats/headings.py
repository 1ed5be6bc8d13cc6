"""The usual headings of a table of speech, and reading the times in its columns."""

import re
from collections.abc import Mapping
from itertools import product

from morphgrid.corpora.records import Settings
from morphgrid.corpora.speech_formats.columns import Names, Table, heading_key
from morphgrid.corpora.speech_formats.times import checked_span, parse_time
from morphgrid.errors import UserError

_MILLISECONDS = ("ms", "msec", "millis", "milliseconds", "мс")
_SECONDS = ("", "s", "sec", "secs", "seconds", "с", "сек", "ssmsec", "hhmmssms")  # The last two are ELAN's.
_TIMES = ("start", "end")
_START = re.compile(r"(?:start|begin)(?!ed|ner|.*date)")
_LIKE_A_TIME = re.compile(r"(?!\d{1,4}([-./])\d\d?\1\d{2,4}(?:$|[ T]))\W?\d")  # Dates are not.
_SIDE = re.compile(r"[0-8A-HLR]?|left|right", re.IGNORECASE)


def _time_headings(names: str) -> str:
    """Return the names with every usual prefix and unit, as in segment_start and `Start time (ms)`."""
    before, units = ("", "segment", "seg", "utterance", "utt", "time", "t"), _SECONDS + _MILLISECONDS
    return " ".join(
        a + name + b + unit for name, a, unit, b in product(names.split(), before, units, ("", "time"))
    )


_COLUMNS = {
    "audio": "audio audio_filepath audio_path audio_file wav_filename wav path file file_name"
    " file_path file_id audio_filename wav_path wav_file recording recording_id файл аудио plik nagranie",
    "text": "text sentence transcript transcription normalized_text raw_text текст tekst",
    "speaker": "speaker speaker_id spk spk_id client_id speaker_name participant диктор говорящий mówca",
    "id": "id utterance_id utt_id",
    "set": "set split subset",
    "sex": "sex gender",
    "age": "age",
    "channel": "channel канал kanał",
    "start": _time_headings("start begin onset offset начало początek") + " tmin xmin from",
    "end": _time_headings("end stop finish конец koniec offset") + " tmax xmax to",
    "duration": _time_headings("duration dur length длительность"),
}
COLUMNS = {role: usual.split() for role, usual in _COLUMNS.items()}


def column_names(settings: Settings, *required: str) -> tuple[Names, list[str]]:
    """Return the headings to look for, and the roles that must be there: `required` and the recipe's."""
    given = {role: [name] for role, name in settings.get("columns", {}).items() if name}
    if ignores_times(settings):
        given |= {"start": [], "end": []}
    return COLUMNS | given, list(dict.fromkeys([*filter(given.get, given), *required]))


def ignores_times(settings: Settings) -> bool:
    """Return whether the recipe says that the table's times are not those of segments."""
    return bool(settings.get("columns", {}).get("start") == "none")


def describe_columns(table: Table) -> str:
    """Describe for the user which column has which role, and which columns are unused."""
    ignored = ["duration"] if "start" not in table.headings or "end" in table.headings else []
    table = without_roles(table, *ignored)
    roles = ", ".join(f"{role} is '{heading}'" for role, heading in table.headings.items())
    return roles + (f"; unused columns: {', '.join(table.unused)}" if table.unused else "")


def without_roles(table: Table, *roles: str) -> Table:
    """Return the table with the columns of these roles among the unused ones."""
    kept = {role: heading for role, heading in table.headings.items() if role not in roles}
    unused = [heading for role, heading in table.headings.items() if role in roles]
    return table._replace(headings=kept, unused=table.unused + unused)


def without_namesakes(table: Table) -> Table:
    """Return the table without the columns that have a role's heading but not its kind of values.

    An example is a column `from` that holds towns instead of times.
    """
    ignored = [
        role for role in _TIMES if not any(_LIKE_A_TIME.match(row.cells.get(role, "")) for row in table.rows)
    ]
    has_channels = all(_SIDE.fullmatch(row.cells.get("channel", "")) for row in table.rows)
    is_cut = "start" in table.headings and "start" not in ignored
    return without_roles(table, *ignored, *([] if has_channels and is_cut else ["channel"]))


def has_times(table: Table) -> bool:
    """Return whether the rows are segments. A table that gives only a part of their times is refused."""
    roles = table.headings.keys()
    if "start" in roles and roles & {"end", "duration"}:
        return True
    stray = [h for h in table.unused if _START.match(key := heading_key(h)) and key not in COLUMNS["start"]]
    if lone := [table.headings[role] for role in _TIMES if role in roles] + stray:
        raise UserError(
            f"the column '{lone[0]}' seems to hold times, but a segment needs a start, and an end or a "
            "duration, in seconds or ms. Name them in the corpus's `columns`, or give `start: none`."
        )
    return False


def has_unknown_unit(table: Table) -> bool:
    """Return whether all times are whole numbers, under a heading that names no unit."""
    cells = [row.cells[role] for row in table.rows for role in _TIMES if row.cells.get(role)]
    names_unit = heading_key(table.headings["start"]).endswith(_SECONDS[1:] + _MILLISECONDS)
    return bool(cells) and all(map(str.isdigit, cells)) and not names_unit


def row_span(cells: Mapping[str, str], headings: Mapping[str, str], unit: float = 1) -> tuple[float, float]:
    """Return a row's start and end in seconds.

    The cells count units of `unit` seconds, unless their heading says milliseconds.
    """

    def seconds(role: str) -> float:
        key = heading_key(headings[role])
        is_ms = key.endswith(_MILLISECONDS) and not key.endswith(_SECONDS[-2:]) and ":" not in cells[role]
        return parse_time(cells[role]) / (1000 if is_ms else round(1 / unit))

    start = seconds("start")
    return checked_span(start, seconds("end") if "end" in headings else start + seconds("duration"))
