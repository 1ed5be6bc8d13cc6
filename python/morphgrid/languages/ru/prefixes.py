"""The prefixes of a dictionary word, split off only where the dictionary shows the rest to be a root."""

from functools import lru_cache

from morphgrid.languages.ru.dictionary import analyser

# Each row holds the spellings of one prefix.
_VERBAL = (
    "в во въ", "вз вс взо взъ", "воз вос", "вы", "до", "за", "из ис изо изъ", "на", "над надо надъ", "недо",
    "низ нис", "о", "об обо объ", "обез обес", "от ото отъ", "пере", "по", "под подо подъ", "пре",
    "пред предо предъ", "при", "про", "раз рас разо разъ", "с со съ", "у",
)  # fmt: skip
# These attach to whole words, so it is enough that the rest is one: не|правда, сверх|новый.
_FREE = ("не", "без бес безъ", "анти", "сверх сверхъ", "меж межъ", "контр", "противо", "супер", "ультра")
_SPELLINGS = {prefix: row.split() for row in _VERBAL + _FREE for prefix in row.split()}
_FREE_PREFIXES = frozenset(" ".join(_FREE).split())
_LONGEST = max(map(len, _SPELLINGS))
_CLASSES = {"INFN": "verb", "NOUN": "noun", "ADJF": "adjective", "ADVB": "adverb"}
_NAMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad", "Abbr", "Apro"})
_VOWELS = frozenset("аеёиоуыэюя")


def split_prefixes(stem: str, lemma: str) -> list[str]:
    """Return the prefixes that begin `stem`, the stem of some form of the plain word `lemma`."""
    found = []
    for prefix, rest in _lemma_prefixes(lemma):
        # The fleeting о comes and goes within a paradigm: разо|брать, раз|беру; от|бить, ото|бью.
        fitting = [
            spelling
            for spelling in _SPELLINGS[prefix]
            if stem.startswith(spelling) and not (spelling == prefix + "о" and rest.startswith("о"))
        ]
        if not fitting:
            break
        spelling = max(fitting, key=len)
        stem = stem[len(spelling) :]
        if len(stem) < 2:
            break
        found.append(spelling)
    return found


@lru_cache(maxsize=500_000)
def _lemma_prefixes(lemma: str) -> tuple[tuple[str, str], ...]:
    """Return each prefix of a lemma, with the rest of the lemma after it."""
    splits = []
    for length in range(1, min(_LONGEST, len(lemma) - 3) + 1):
        prefix, rest = lemma[:length], lemma[length:]
        if prefix in _SPELLINGS and rest[0] not in "ъь" and not _VOWELS.isdisjoint(rest):
            rest = "и" + rest[1:] if rest[0] == "ы" else rest  # раз|ыграть
            if support := _support(prefix, rest):
                splits.append((support, prefix, rest))
    if not splits:
        return ()
    _, prefix, rest = max(splits)
    return ((prefix, rest), *(_lemma_prefixes(rest) if _classes(rest) else ()))


def _support(prefix: str, rest: str) -> int:
    """Return how well the dictionary attests `rest` as a root, or 0 if too poorly to split off the prefix."""
    own = _classes(prefix + rest) or _classes(prefix + "ы" + rest[1:])
    if not own and analyser().word_is_known(prefix + rest):
        return 0
    kinds = own or _classes(rest)
    is_word = bool(kinds & _classes(rest))
    if prefix in _FREE_PREFIXES or not own:
        return int(is_word and len(rest) >= 4 + (not own))
    others = sum(not kinds.isdisjoint(found) for row, found in _relatives(rest) if prefix not in row)
    # Short prefixes and nouns match by chance more often (с|тол, по|рода), so they need more relatives.
    needed = (0 if is_word else 3) if "verb" in kinds else (2 if is_word else 4)
    if len(prefix) == 1:
        needed += 2 if "verb" in kinds else 4
    return 1 + others + 5 * is_word if others >= needed else 0


@lru_cache(maxsize=100_000)
def _relatives(rest: str) -> tuple[tuple[list[str], frozenset[str]], ...]:
    """Return the prefixes that make a word with `rest`, and the classes of those words."""
    rows = (row.split() for row in _VERBAL)
    found = ((row, frozenset().union(*(_classes(prefix + rest) for prefix in row))) for row in rows)
    return tuple((row, classes) for row, classes in found if classes)


def _classes(lemma: str) -> frozenset[str]:
    """Return the classes of the common words that have this dictionary form."""
    morph = analyser()
    tags = (
        morph.dictionary.build_tag_info(paradigm, 0)
        for _, entries in morph.dictionary.words.similar_items(lemma, morph.char_substitutes)
        for paradigm, form in entries
        if form == 0
    )
    return frozenset(_CLASSES[tag.POS] for tag in tags if tag.POS in _CLASSES and not tag.grammemes & _NAMES)
