"""The Grammatical Dictionary of Polish (SGJP), as Morfeusz 2 ships it."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from morphgrid.errors import UserError


@cache
def analyser() -> Any:
    """Return the shared `morfeusz2.Morfeusz`, with its default options."""
    try:
        import morfeusz2
    except ImportError as error:
        raise UserError(
            f"Polish needs Morfeusz 2, which cannot be loaded ({error}). Its Python package is built for "
            "x86-64 Linux and for macOS: use such a machine, or build morfeusz2 from its source."
        ) from error
    return morfeusz2.Morfeusz()


def is_known(word: str, names: bool = False) -> bool:
    """Return whether the dictionary has the word; as a proper name only if `names`."""
    return _listed(word)[names]


@lru_cache(maxsize=200_000)
def _listed(word: str) -> tuple[bool, bool]:
    """Return whether the word is listed as a common word, and whether it is listed at all."""
    lemmas = [edge[2][1] for edge in analyser().analyse(word) if edge[0] == 0 and edge[2][2] != "ign"]
    return any(lemma.partition(":")[0].islower() for lemma in lemmas), bool(lemmas)


def is_abbreviation(word: str, dotted: bool) -> bool:
    """Return whether the word, with its dot if it has one, can be nothing but an abbreviation."""
    tags = [edge[2][2] for edge in analyser().analyse(word + "." * dotted) if edge[0] == 0]
    # Some are also listed as indeclinable nouns: km.
    return any(tag.startswith("brev") for tag in tags) and all(
        tag.startswith(("brev", "subst:sg.pl")) for tag in tags
    )


def is_womans_name(word: str) -> bool:
    """Return whether the word is a form of a woman's first name, and of no man's."""
    tags = [edge[2][2] for edge in analyser().analyse(word) if "imię" in edge[2][3] and ":sg" in edge[2][2]]
    return bool(tags) and all(tag.endswith(":f") for tag in tags)


class Form(NamedTuple):
    """One of the dictionary's analyses of a word."""

    lemma: str
    pos: str
    values: frozenset[str]
    """Its numbers, cases, genders and the like."""


@lru_cache(maxsize=50_000)
def forms(word: str) -> list[Form]:
    """Return the analyses of a word's first segment, current ones first; names only if capitalised."""
    found = sorted(analyser().analyse(word), key=lambda edge: bool(edge[2][4])) if word.isalpha() else []
    return [
        _form(lemma, tag)
        for start, _, (_, lemma, tag, _, _) in found
        if start == 0 and tag != "ign" and (not word.islower() or lemma.partition(":")[0].islower())
    ]


@cache
def inflect(noun: str, number: str, case: str, gender: str) -> str:
    """Inflect a noun. The dictionary must have the form that is asked for."""
    found = sorted(analyser().generate(noun), key=lambda form: bool(form[4]))
    return next(
        str(text) for text, _, tag, _, _ in found if {number, case, gender} <= _form(noun, tag).values
    )


def _form(lemma: str, tag: str) -> Form:
    pos, *values = tag.replace(".", ":").split(":")
    return Form(lemma.partition(":")[0], pos, frozenset(values))
