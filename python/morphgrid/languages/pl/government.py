"""The case that the words before a number govern: do pięciu domów, przy pięciu domach."""

from typing import NamedTuple

from morphgrid.languages.pl.dictionary import forms
from morphgrid.languages.pl.numerals import ordinal
from morphgrid.languages.word_lists import by_word, word_set

# The case that is likeliest before a number comes first.
_GOVERNED = by_word(
    (("gen",), "od ode do bez dla u około koło wśród spośród według podczas oprócz prócz obok zamiast "
               "powyżej poniżej sprzed spod znad wobec wokół pośród mimo pomimo spoza wzdłuż wskutek"),
    (("gen", "inst"), "z ze"),
    (("dat",), "ku dzięki przeciw przeciwko wbrew"),
    (("acc",), "przez poprzez"),
    (("acc", "loc"), "na o"),
    (("acc", "inst"), "za"),
    (("loc", "acc"), "w we po"),
    (("loc",), "przy"),
    (("inst", "acc"), "przed nad pod między pomiędzy poza"),
)  # fmt: skip


_HEDGES = word_set(
    "ponad niemal prawie blisko zaledwie tylko aż niespełna nawet przeszło jedynie ledwie co najmniej "
    "najwyżej przynajmniej minimum maksymalnie średnio dokładnie łącznie minus plus już jeszcze nieco "
    "również także też zatem więc jednak"
)
_ABOUT = ("około", "koło")
# These may stand between a preposition and its number: w ciągu ostatnich 5 lat.
_DETERMINERS = word_set(
    "ten tamten ów ostatni pierwszy kolejny następny najbliższy miniony poprzedni pozostały wszystek cały "
    "jakiś każdy swój mój nasz dalszy dodatkowy pełny niecały obecny dotychczasowy początkowy"
)
_WHICH = _DETERMINERS | word_set("sam taki ubiegły zeszły przyszły bieżący cały który")
_WHICH |= {ordinal(value)[-1] for value in range(1, 22)}
_BEFORE_WITH = word_set(
    "zgodnie niezgodnie wraz razem porównaniu związku łącznie zgodny zgodna zgodne niezgodne "
    "sprzeczny sprzeczne zestawieniu wspólnie spotkanie rozmowa umowa umowę"
)
_BEFORE_ABOUT = word_set("mowa mówić myśleć marzyć informować pisać wiedzieć wspominać opowiadać pamiętać")
# Nouns that are followed by their measure, or by what they are a group of.
_MEASURES = word_set(
    "wysokość długość szerokość głębokość grubość odległość wielkość wartość prędkość szybkość pojemność "
    "objętość powierzchnia średnica promień obwód waga masa ciężar moc temperatura kąt wiek poziom kwota "
    "suma cena koszt równowartość ilość liczba dawka stężenie ciąg okres termin przestrzeń dystans granica "
    "rząd próg limit pułap bariera kara wyrok upływ grupa grono zakres przedział tempo nakład rozmiar "
    "wymiar obszar ciśnienie napięcie udział przeciąg odcinek pula częstotliwość wynik przypadek"
)
TIMES = word_set("rok dzień tydzień miesiąc godzina doba raz czas chwila sezon noc wieczór rano kwartał")
_WITH_GENITIVE = word_set(
    "potrzeba trzeba potrzebować brakować braknąć zabraknąć sięgać sięgnąć dotyczyć wymagać żądać zażądać "
    "domagać użyć używać szukać poszukiwać dożyć dożywać udzielić udzielać dokonać dokonywać oczekiwać "
    "spodziewać doczekać dorobić pozbawić pozbyć bronić wysłuchać słuchać doliczyć dopuścić"
)
_OF_AMOUNTS = word_set(
    "wynosić wynieść kosztować płacić zapłacić zarabiać zarobić dostać dać wydać liczyć przelać wpłacić "
    "kupić sprzedać cena kwota suma pensja koszt "
    "pożyczyć wzrosnąć rosnąć spaść spadać zwiększyć zmniejszyć podnieść obniżyć przekroczyć przekraczać"
)
_VERBS = ("fin", "praet", "inf", "imps", "impt", "pcon", "pant", "pred", "winien")
_FUNCTION_WORDS = ("prep", "conj", "comp", "part", "adv", "ppron3", "ppron12", "bedzie", "num")


class Expected(NamedTuple):
    """What the words before a number say about its case."""

    cases: tuple[str, ...] = ()
    """The possible cases, the likeliest first. It is empty where a number would be a subject or an object."""
    preposition: str = ""
    sure: bool = True


def lemmas(word: str) -> set[str]:
    return {form.lemma for form in forms(word)}


def speaks_of_amount(clause: list[str]) -> bool:
    """Return whether the words are about a price, a size or a change in one."""
    return any(lemmas(word) & _OF_AMOUNTS for word in clause)


def is_verb(word: str) -> bool:
    return any(form.pos in _VERBS for form in forms(word))


def is_noun(word: str) -> bool:
    """Return whether the word is a common noun, and not more likely a verb or a function word."""
    found = {form.pos for form in forms(word) if not {"sg", "pl"} <= form.values and "voc" not in form.values}
    found |= {form.pos for form in forms(word) if {"nom", "voc"} <= form.values}
    others = {form.pos for form in forms(word)} & {*_FUNCTION_WORDS, "praet", "fin", "pred"}
    return bool(found & {"subst", "ger"}) and not others


def is_determined(clause: list[str]) -> bool:
    """Return whether the last word is a noun that is already specified: w tym roku, w XX wieku."""
    return len(clause) > 1 and not is_verb(clause[-2]) and bool(lemmas(clause[-2]) & _WHICH)


def governed(clause: list[str]) -> tuple[str, ...]:
    """Return the cases that the preposition at the end of `clause` takes; none if there is none."""
    found = expected(clause)
    return found.cases if found.preposition else ()


def expected(clause: list[str]) -> Expected:
    """Return the cases that a number may have after the words of `clause`."""
    at, about = len(clause) - 1 - 2 * (clause[-2:] == ["na", "przykład"]), False
    while at >= 0 and (clause[at] in _HEDGES or clause[at] in _ABOUT or _is_skipped(clause[at])):
        about |= clause[at] in _ABOUT
        at -= 1
    word, before = (clause[at] if at >= 0 else ""), (clause[at - 1] if at > 0 else "")
    if word in ("z", "ze") and before in _BEFORE_WITH:
        return Expected(("inst", "gen"), word)
    if word == "o" and lemmas(before) & _BEFORE_ABOUT:
        return Expected(("loc", "acc"), word)
    if word in _GOVERNED:
        return Expected(_GOVERNED[word] + ("gen",) * about, word)
    if about:
        return Expected(("gen", "nom"), "około")
    return _after_word(clause[: at + 1]) if word else Expected()


def _is_skipped(word: str) -> bool:
    """Return whether the word may stand between a number and what governs it: wobec oczekiwanych 5 mln."""
    classes = {form.pos for form in forms(word)}
    if classes == {"adv"} or (classes and classes <= {"adj", "ppas"} and word.endswith(("ych", "ich"))):
        return word not in _GOVERNED and word not in _BEFORE_WITH and word != "których"
    return any(form.lemma in _DETERMINERS and "pl" in form.values for form in forms(word)) and word != "tym"


def _after_word(clause: list[str]) -> Expected:
    """Return the cases after a word that is not a preposition: potrzeba pięciu, o długości pięciu."""
    word = clause[-1]
    verb = clause[-2] if word == "się" and len(clause) > 1 else word
    if is_verb(verb) and lemmas(verb) & _WITH_GENITIVE:
        return Expected(("gen",))
    if is_verb(word) and "nie" in clause[-3:-1] and (clause[-2] == "nie" or is_verb(clause[-2])):
        # The object of a negated verb is genitive, but a subject is not: nie minęło 5 minut.
        return Expected(("gen",), sure=not word.endswith("ło"))
    if word.endswith(("ący", "ąca", "ące", "ącej", "ącą", "ącym", "ących", "ącego")):
        negated = word.startswith("nie") or clause[-2:-1] == ["nie"]
        return Expected(("gen",) if negated or lemmas(word) & _WITH_GENITIVE else ())
    if clause[-2:] == ["w", "sumie"]:
        return Expected()
    if lemmas(word) & _MEASURES and (not is_verb(word) or set(clause[-2:-1]) & _GOVERNED.keys()):
        # At the head of a clause it may be a label, whose value is in the nominative: waga 5 kg.
        is_label = len(clause) == 1 and word in _MEASURES and word not in ("grupa", "grono")
        return Expected(("gen",), sure=not is_label and not is_determined(clause))
    if not is_noun(word) or lemmas(word) & TIMES:
        return Expected()
    if any(form.pos == "ger" for form in forms(word)):
        return Expected(("gen",))
    # The number may belong to this noun (śmierć 5 osób) or to the verb (spędził w celi 5 lat).
    in_phrase = any(one in _GOVERNED for one in clause[-3:-1])
    return Expected(() if in_phrase else ("gen",), sure=False)
