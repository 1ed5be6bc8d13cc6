"""The languages that morphgrid has rules for. Any other code gets the little that needs none."""

import re
from importlib import import_module
from pathlib import Path

from morphgrid.errors import UserError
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
        meant = _OTHER_NAMES.get(code[:3].lower(), code[:2].lower())
        advice = f"Did you mean '{meant}'?" if meant in LANGUAGES else "Give two or three small letters."
        raise UserError(f"'{code}' is not a language's code. {advice}")
    from morphgrid.languages.generic import Generic

    return Generic(code)
