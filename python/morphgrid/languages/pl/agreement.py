"""The case and gender of a number, as shown by the noun beside it."""

from collections.abc import Sequence

from morphgrid.languages.pl.dictionary import Form, forms
from morphgrid.languages.pl.government import governed
from morphgrid.languages.pl.numerals import CASES

_GENDERS = ("m3", "f", "n", "m1", "m2")
_FUNCTION_WORDS = frozenset({"prep", "conj", "comp", "part", "ppron3", "ppron12", "bedzie"})
_MOST_ADJECTIVES = 3


def nouns(word: str) -> list[Form]:
    """Return a word's analyses as a noun, unless it is more likely something else (do, na, to, ma)."""
    found = forms(word)
    if any(form.pos in _FUNCTION_WORDS or form.lemma in ("być", "mieć") for form in found):
        return [form for form in found if form.pos == "subst" and form.lemma == "raz"]
    return [form for form in found if form.pos == "subst" and not {"sg", "pl"} <= form.values]


def head(tokens: list[str], at: int) -> list[Form]:
    """Return the analyses of the noun at `at`, or after the adjectives there: 5 dużych domów."""
    if tokens[at : at + 2] == ["ust", "."]:
        return []
    first = nouns(tokens[at].lower()) or [form for form in nouns(tokens[at]) if "pl" in form.values]
    for word in tokens[at : at + _MOST_ADJECTIVES + 1]:
        if not any(form.pos in ("adj", "ppas", "pact") for form in forms(word.lower())):
            found = nouns(word.lower()) or [form for form in nouns(word) if "pl" in form.values]
            # What looks like an adjective may be the noun itself: 8 podopiecznych przedszkola.
            return [form for form in found if word == tokens[at] or _agrees(form, tokens[at])] or first
    return first


def _agrees(noun: Form, adjective: str) -> bool:
    shared = (noun.values & form.values for form in forms(adjective.lower()))
    return any(values & {"sg", "pl"} and values & set(CASES) for values in shared)


def gender(form: Form) -> str:
    return next(gender for gender in _GENDERS if gender in form.values)


def in_case(found: list[Form], cases: Sequence[str], number: str = "sg") -> tuple[str, str] | None:
    """Return the first of `cases` that the noun can have, and the gender of an ordinal beside it."""
    for case in cases:
        for form in found:
            if {number, case} <= form.values:
                return case, gender(form) if number == "sg" else "pl"
    return None


def agreeing(found: list[Form], clause: list[str], number: str = "sg") -> tuple[str, str] | None:
    """Return the case and gender of an ordinal beside a noun, in a phrase that follows `clause`."""
    return in_case(found, (*governed(clause), *CASES), number)
