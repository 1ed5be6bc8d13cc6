"""The languages that morphgrid has rules for. Any other code gets generic text normalisation only."""

import re
from importlib import import_module
from pathlib import Path

from morphgrid.errors import UserError, close_name
from morphgrid.languages.base import Language

LANGUAGES = {"ru": "Russian", "pl": "Polish"}
_OTHER_NAMES = {"rus": "ru", "pol": "pl"}


def load_language(code: str, replacements: Path | None = None) -> Language:
    """Return the language of this code, with a user's table of replacements if one is given."""
    language = _by_code(code)
    if replacements:
        from morphgrid.languages.replacements import read_replacements

        language.replacements = read_replacements(replacements, language)
    return language


def _by_code(code: str) -> Language:
    if code in LANGUAGES:
        language: Language = getattr(import_module(f"{__name__}.{code}"), LANGUAGES[code])()
        return language
    if code in _OTHER_NAMES or not re.fullmatch("[a-z]{2,3}", code):
        meant = _code_meant(code)
        advice = f"Did you mean '{meant}'?" if meant in LANGUAGES else "Give two or three small letters."
        raise UserError(f"'{code}' is not a language's code. {advice}")
    from morphgrid.languages.generic import Generic

    return Generic(code)


def _code_meant(name: str) -> str:
    """Return the code that the user probably meant: ru for RU, ru_RU, rus or Russian."""
    first = re.split("[-_ ]", name.strip().lower())[0]
    codes = {own: code for code, own in LANGUAGES.items()}
    return _OTHER_NAMES.get(first) or codes.get(close_name(first, codes) or "", first)
