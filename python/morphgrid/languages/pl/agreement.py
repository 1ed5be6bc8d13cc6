"""What the words around a number say about its case and gender."""

from morphgrid.languages.pl.dictionary import Form, forms
from morphgrid.languages.pl.numerals import CASES

# The case that is likeliest before a number comes first.
_GOVERNED = {
    word: tuple(cases.split())
    for cases, words in (
        ("gen", "od ode do bez dla u około koło wśród spośród według podczas oprócz prócz obok zamiast "
                "powyżej poniżej sprzed spod znad wobec wokół ciągu okresie"),
        ("gen inst", "z ze"),
        ("dat", "ku dzięki przeciw przeciwko wbrew"),
        ("acc", "przez poprzez"),
        ("acc loc", "na o"),
        ("acc inst", "za"),
        ("loc acc", "w we po"),
        ("loc", "przy"),
        ("inst acc", "przed nad pod między pomiędzy poza"),
    )
    for word in words.split()
}  # fmt: skip
_HEDGES = frozenset({"ponad", "niemal", "prawie", "blisko", "zaledwie", "tylko", "aż", "niespełna", "tych"})
_GENDERS = ("m3", "f", "n", "m1", "m2")
_FUNCTION_WORDS = frozenset({"prep", "conj", "comp", "part", "ppron3", "ppron12", "bedzie"})
_MOST_ADJECTIVES = 2


def governed(said: list[str]) -> tuple[str, ...]:
    """The cases that the preposition at the end of `said` takes; none if there is no preposition."""
    word = next((word for word in reversed(said[-3:]) if word not in _HEDGES), "")
    return _GOVERNED.get(word, ())


def nouns(word: str) -> list[Form]:
    """A word's analyses as a noun, unless it is likelier something else (do, na, to, ma)."""
    found = forms(word)
    if any(form.pos in _FUNCTION_WORDS or form.lemma in ("być", "mieć") for form in found):
        return [form for form in found if form.pos == "subst" and form.lemma == "raz"]
    return [form for form in found if form.pos == "subst" and not {"sg", "pl"} <= form.values]


def head(tokens: list[str], at: int) -> list[Form]:
    """The common noun at `at`, or after the adjectives there: 5 dużych domów."""
    for word in tokens[at : at + _MOST_ADJECTIVES + 1]:
        is_adjective = any(form.pos in ("adj", "ppas", "pact") for form in forms(word.lower()))
        found = nouns(word.lower())
        if not is_adjective:
            return found or nouns(tokens[at].lower())
    return nouns(tokens[at].lower())


def gender(form: Form) -> str:
    return next(gender for gender in _GENDERS if gender in form.values)


def agreeing(found: list[Form], said: list[str], number: str = "sg") -> tuple[str, str] | None:
    """The case and gender of an ordinal beside a noun."""
    for case in (*governed(said), *CASES):
        for form in found:
            if {number, case} <= form.values:
                return case, gender(form) if number == "sg" else "pl"
    return None
