"""Polish letters to phones, by rules that keep one symbol per letter.

Symbols are the letters, and: _ silent, S sz, C cz, D dz, J dż, Q dź, R rz, N the n of bank, I an i said
as j, U a u said as ł, and digits for the nasal vowels before stops.
"""

from collections.abc import Sequence

from morphgrid.languages.base import Letters
from morphgrid.languages.rewrite import Rewriter, Rule

_VOWEL = "[aąeęioóuy]"
_VOICED, _VOICELESS = "bdgzżźDJQwR", "ptksSścCćfS"
_UNVOICED = f"[{_VOICELESS}hx]"
_CLUSTER = f"[{_VOICED}{_VOICELESS}hx_]*"
_D_PREFIXES = "#o #po #na #prze #nieo #niepo #niena"

SPELLING = [
    Rule("ch", "h_"),
    Rule("qu q v", "kw k w"),
    # Z, Ż and Ś shield a letter from the rules after them: mar|znąć, od|zyskać, od|żywiać, s|inus.
    Rule("rz", "rZ", left="ma", right="[nlł]"),
    Rule("rz", "rZ", left="zama odma przema wyma", right="a"),
    Rule("dz", "dZ", left=_D_PREFIXES, right="(?:[nbdgmrł]|y[sw]|w[yi]|iem|amk|e[wsś])"),
    Rule("dż", "dŻ", left="#o", right="[ya]"),
    Rule("sz cz rz dz dż dź", "S_ C_ R_ D_ J_ Q_"),
    Rule("Z Ż", "z ż"),
    Rule("si", "Śi", left="#", right="n(?:us|g[li])"),
    # i palatalises the consonant before it (zima), and is silent (siano) or j (pies) before a vowel.
    Rule("s c z n D_", "ś ć ź ń Q_", right="i"),
    Rule("Ś", "s"),
    Rule("i", "_", left="[śćźń] Q_", right=_VOWEL),
    Rule("i", "I", left="[^aąeęioóuy#]", right=_VOWEL),
    # auto, Europa; but two syllables after a prefix (nauka, nieuk) and in muzeum.
    Rule(
        "u", "U", left="a e", right="(?!m#|S_|s#)", unless="#na #za #ń_e #pR_e #ń_ena #ń_eza #pra #poza #re"
    ),
    Rule("u", "U", left="a", right="to"),
]
"""What the letters stand for before any assimilation."""

_ASSIMILATION = [
    Rule("kk", "k_", left="ę"),  # miękki
    # w and rz are devoiced after a voiceless consonant: twój, przy, trwać.
    Rule("w R", "f S", left=f"{_UNVOICED} {_UNVOICED}_"),
    Rule("w", "f", left=f"{_UNVOICED}r"),
    # Otherwise a cluster's last obstruent decides, even across ł: babka, prośba, niósłbym.
    Rule(" ".join(_VOICED), " ".join(_VOICELESS), right=f"{_CLUSTER}(?:#|ł?{_UNVOICED})"),
    Rule(" ".join(_VOICELESS[:-1]), " ".join(_VOICED[:-1]), right=f"{_CLUSTER}ł?[bdgzżźDJQ]"),
    Rule("n", "N", right="[kg]"),  # bank
    # Nasal vowels lose their nasality before l and ł: wziął, wzięli.
    Rule("ą ę", "o e", right="[lł]"),
    Rule("ę", "e", right="#|tna[sś]"),  # idę, piętnaście
    # Before a stop, they end in a nasal consonant with its place of articulation: ząb, kąt, pięć, ręka.
    Rule("ą ę", "0 1", right="[pbm]"),
    Rule("ą ę", "2 3", right="[tdcDCJ]"),
    Rule("ą ę", "4 5", right="[ćQśź]"),
    Rule("ą ę", "6 7", right="[kg]"),
]
_PHONES: dict[str, tuple[str, ...]] = {
    **{letter: (letter,) for letter in "aeiouypbtdkgfszhcmnlrj"},
    "_": (), "ó": ("u",), "w": ("v",), "ł": ("w",), "U": ("w",), "I": ("j",), "x": ("k", "s"),
    "S": ("sz",), "ż": ("zh",), "R": ("zh",), "ś": ("si",), "ź": ("zi",), "ń": ("ni",), "N": ("ng",),
    "C": ("cz",), "J": ("dzh",), "ć": ("ci",), "Q": ("dzi",), "D": ("dz",),
    "ą": ("o", "wn"), "0": ("o", "m"), "2": ("o", "n"), "4": ("o", "ni"), "6": ("o", "ng"),
    "ę": ("e", "wn"), "1": ("e", "m"), "3": ("e", "n"), "5": ("e", "ni"), "7": ("e", "ng"),
}  # fmt: skip
_rewrite = Rewriter(SPELLING + _ASSIMILATION)


def transcribe(words: Sequence[str]) -> list[Letters]:
    """Return the phones of each letter of each word. A digraph's phone belongs to its first letter."""
    return [tuple(map(_PHONES.__getitem__, symbols)) for symbols in _rewrite(words)]
