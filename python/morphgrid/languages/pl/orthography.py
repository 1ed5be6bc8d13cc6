"""Spelling from before the reform of 1936, made modern.

A rule changes only a word that the dictionary lacks, and only into one that it has.
"""

import re
from collections.abc import Iterator
from itertools import combinations, islice

from morphgrid.languages.pl.dictionary import forms, is_known

_V = "aąeęioóu"
# Rules that hold for names too, and that no foreign word is likely to meet.
_SURE = [
    ("é", "e"),  # jéj
    ("(?<=[kgl])e(?=mi?(?:ś|że?|kolwiek)?$)", "i"),
    ("(?<=i)e(?=mi?(?:ś|że?|kolwiek)?$)", ""),  # takiem, wielkiemi
    ("(?<=[^i])je(?=mi?$)", "i"),  # mojem
    ("(?<=[^ikglj])e(?=mi?(?:ś|że?|kolwiek)?$)", "y"),  # czem, dobremi
    (f"(?<=[csz])[yi](?=[{_V}])", "j"),  # lekcya
    (f"(?<=[^{_V}ycsz])[yj](?=[{_V}])", "i"),  # Marya, historja
]
_OTHER = [
    ("é", "y"),
    ("á", "a"),
    (f"(?:^|(?<=[{_V}y]))i(?=[aąeęoóu])", "j"),  # iak, moie
    (f"(?<=[{_V}])y", "j"),  # móy
    ("(?<=y)i(?=[dśm])", "j"),  # przyidzie
    (f"(?<=[^{_V}y])[yi]j(?=[aąeęou])", "i"),  # historyja
    ("(?<=[csz])yj(?=[aąeęou])", "j"),
    (f"(?<=[{_V}])y(?=[{_V}]|$)", "i"),
    ("^z(?=[ptkfc])", "s"),  # ztąd
    ("z(?=k|tw)", "s"),  # blizki
    ("(?<=^[rb][oe])s", "z"),  # rospacz
    ("dz$", "c"),  # módz
    ("dź(?=$|by)", "ć"),  # bydź
    ("ydź$", "jść"),  # póydź
    ("(?<=[eą])ść$", "źć"),  # znaleść
    ("^x", "ks"),  # xiądz
    ("(?<=[^i])e(?=my$)", "y"),  # widziemy, słyszemy
    ("(?<=i)e(?=my$)", ""),
]
# These would make Polish words of foreign names: Betty, Max.
_NOT_FOR_NAMES = [
    (r"([slfmtpk])\1", r"\1"),  # interess
    ("x", "ks"),
    ("(?<=e)x", "gz"),  # examin
    ("ó", "o"),  # cóś
    ("o(?=[^aąeęioóuy]*$)", "ó"),  # mow, pokoy
    ("(?<=^[^aąeęioóuy])o|(?<=^[^aąeęioóuy]{2})o", "ó"),  # mowić, ktory
]
_RULES = [(re.compile(old), new) for old, new in _SURE + _OTHER + _NOT_FOR_NAMES]
_MOST_RULES, _MOST_TRIES = 3, 40
# Endings that no modern word has, so the dictionary need not know the result.
_OBSOLETE_ENDINGS = [
    (re.compile(old), new)
    for old, new in (("(?<=[kg])iemi$", "imi"), ("(?<=[nwtłc])emi$", "ymi"), ("(?<=[cs]k)iem$", "im"))
]

_PHRASES = (
    "ode mnie, przede mną, nade mną, pode mną, beze mnie, przeze mnie, we mnie, ze mną, przede wszystkim, "
    "nade wszystko, na przykład, po prostu, z daleka, z bliska, z wolna, z dawna, z dala, z cicha, z lekka, "
    "z góry, co dzień, na próżno, na koniec, na pół, na wpół, na pewno, na razie, na nowo, na zawsze, "
    "na powrót, na bok, na dół, na wskroś, za późno, za mało, za długo, za dużo, za wiele, za wcześnie, "
    "za mąż, za to, po co, po cichu, po trochu, po wtóre, po czym, przy czym, przy tym, poza tym, w ogóle, "
    "w końcu, jak gdyby, jak to, gdzie indziej, nie tylko, nie bardzo, nie można, nie trzeba, nie masz, "
    "nie wiem, jak najprędzej, co prawda, tym bardziej, mimo woli, czym prędzej, na ostatek, na pozór, "
    "z czasem, w zamian, na ogół, na poły, na oścież, na przemiany, po cóż, cóż to, co to, nie darmo"
)
_PAN = "an ana anu anem anie ani anią anna anny annie annę anną"  # WPan, WPana
_WORDS = {
    **{
        old: phrase
        for phrase in _PHRASES.split(", ")
        for old in (phrase.replace(" ", ""), re.sub("ym( |$)| ", lambda m: "em" * (m[0] != " "), phrase))
    },
    "tem": "tym", "temi": "tymi", "niem": "nim", "potym": "potem", "zatym": "zatem", "niemam": "nie mam",
    "moję": "moją", "twoję": "twoją", "swoję": "swoją", "naszę": "naszą", "waszę": "waszą", "jednę": "jedną",
    "wziąść": "wziąć", "źe": "że", "juź": "już", "ia": "ja", "ią": "ją", "ie": "je", "iey": "jej",
    "moiey": "mojej", "moy": "mój", "puhar": "puchar", "pojedyńczo": "pojedynczo", "jeźli": "jeśli",
    "jakiem": "jakim", "niejakiem": "niejakim", "niemiał": "nie miał", "niemiałem": "nie miałem",
    "niewiadomo": "nie wiadomo", "niewarto": "nie warto", "niepowinna": "nie powinna",
    "samę": "samą", "coż": "cóż", "ktoż": "któż", "stoy": "stój", "tąd": "stąd",
    "ktoby": "kto by", "możeby": "może by",
    "jmć": "jegomość", "niemamy": "nie mamy", "nieinaczey": "nie inaczej",
    **{f"wp{rest}": f"waćp{rest}" for rest in _PAN.split()},
}  # fmt: skip
IN_OLD_TEXT = {
    "mem": "mym", "swem": "swym", "twem": "twym", "samem": "samym", "day": "daj", "długiem": "długim",
    "niewolno": "nie wolno", "niebyła": "nie była", "niebyli": "nie byli", "niemiała": "nie miała",
}  # fmt: skip
"""These are also modern words, so they are changed only in a text that has other old spellings."""
_CONDITIONAL = re.compile("(.{2,})(by(?:m|ś|śmy|ście)?)")
_VERBS = frozenset({"fin", "praet", "inf", "impt", "imps", "pcon", "pant", "bedzie", "pred", "winien"})


def modernise(token: str) -> tuple[str, bool] | None:
    """Return a token's modern words, and whether they hold even if it is a name; None if it is unknown."""
    word, is_name = token.lower(), not token.islower()
    if word in _WORDS:
        return _WORDS[word], True
    if is_known(word, names=is_name):
        return word, True
    tries = list(islice(_respellings(word, is_name), _MOST_TRIES))
    for new, sure in tries:
        if new in _WORDS or is_known(new, names=is_name and sure):
            return _WORDS.get(new, new), sure
    for new in (word, *(new for new, _ in tries)):
        if words := _split_particle(new, is_name):
            return words, False
    for pattern, ending in _OBSOLETE_ENDINGS:
        if pattern.search(word) and not (is_name and word.endswith("em")):
            return pattern.sub(ending, word), True
    return None


def _respellings(word: str, is_name: bool) -> Iterator[tuple[str, bool]]:
    """Yield each respelling of a word, by the fewest rules first, and whether all of those are `_SURE`."""
    # é may hide another rule's context: którém.
    bare = word.replace("é", "e")
    rules = _RULES[: -len(_NOT_FOR_NAMES)] if is_name else _RULES
    usable = [at for at, (old, _) in enumerate(rules) if old.search(word) or old.search(bare)]
    seen = {word}
    for size in range(1, _MOST_RULES + 1):
        for chosen in combinations(usable, size):
            new = word
            for at in chosen:
                new = _RULES[at][0].sub(_RULES[at][1], new)
            if new not in seen:
                seen.add(new)
                yield new, chosen[-1] < len(_SURE)


def _split_particle(word: str, is_name: bool) -> str:
    """Split off a particle that was once joined to its word (nie|chcę, ja|bym), or return nothing."""
    if word.startswith("nie") and any(form.pos in _VERBS for form in forms(word[3:])):
        return f"nie {word[3:]}"
    if (match := _CONDITIONAL.fullmatch(word)) and is_known(match[1]) and not (is_name and match[2] == "by"):
        return f"{match[1]} {match[2]}"
    return ""


def is_there_is_not(before: str, after: str, is_old: bool) -> bool:
    """Return whether niema between these words is the old nie ma, and not the adjective (niema scena)."""
    around = [form for word in (before, after) for form in forms(word.lower())]
    if any({"sg", "nom", "f"} <= form.values and "gen" not in form.values for form in around):
        return False
    if any(form.pos == "praet" and "f" in form.values for form in around) or before in ("jest", "jak"):
        return False
    return is_old or after in ("co", "już", "tu") or any("gen" in form.values for form in around)
