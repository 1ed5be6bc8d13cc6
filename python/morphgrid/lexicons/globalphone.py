"""Parsing GlobalPhone's dictionaries, whose lines look like `{dom(2)} {{M_d WB} M_o {M_m WB}}`."""

import re

from morphgrid.corpora.speech_formats.romanization import to_native

_ENTRY = re.compile(r"\s*(?:\{([^{}]*)\}|([^\s{}]+))\s*\{(.*)\}\s*")
_PHONE = re.compile(r"\{\s*([^\s{}]+)[^{}]*\}|([^\s{}]+)")  # within braces, tags such as WB follow the phone
_NOT_SPEECH = {"SIL", "+QK"}


def parse_entry(line: str, code: str) -> tuple[str, list[str], bool] | None:
    """Return a line's headword in native letters, its phones, and whether it is speech rather than noise.

    Return None if the line is not a GlobalPhone entry.
    """
    if not (entry := _ENTRY.fullmatch(line)):
        return None
    written = re.sub(r"\(\d+\)$", "", (entry[1] or entry[2] or "").strip())
    phones = [(tagged or bare).removeprefix("M_") for tagged, bare in _PHONE.findall(entry[3])]
    if _NOT_SPEECH.intersection([written, *phones]):
        return written, phones, False
    return to_native(written, code) if written.isascii() else written, phones, True
