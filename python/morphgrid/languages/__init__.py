"""The languages that morphgrid knows."""

from importlib import import_module

from morphgrid.errors import UserError
from morphgrid.languages.base import Language

LANGUAGES = {"ru": "Russian", "pl": "Polish"}


def load_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise UserError(f"unknown language '{code}': choose from {', '.join(LANGUAGES)}")
    language: Language = getattr(import_module(f"{__name__}.{code}"), LANGUAGES[code])()
    return language
