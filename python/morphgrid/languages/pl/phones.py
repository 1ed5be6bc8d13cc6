"""The Polish phone set: 6 vowels and 30 consonants.

Names follow the spelling, but w is the sound of ł and v that of w. A nasal vowel is an oral vowel and a
nasal consonant or the nasal glide wn, and a palatalised consonant is a plain one and j (pies: p j e s).
"""

IPA = {
    "a": "a", "e": "ɛ", "i": "i", "o": "ɔ", "u": "u", "y": "ɨ",
    "p": "p", "b": "b", "t": "t", "d": "d", "k": "k", "g": "ɡ",
    "f": "f", "v": "v", "s": "s", "z": "z", "sz": "ʂ", "zh": "ʐ", "si": "ɕ", "zi": "ʑ", "h": "x",
    "c": "t͡s", "dz": "d͡z", "cz": "t͡ʂ", "dzh": "d͡ʐ", "ci": "t͡ɕ", "dzi": "d͡ʑ",
    "m": "m", "n": "n", "ni": "ɲ", "ng": "ŋ", "l": "l", "r": "r", "j": "j", "w": "w", "wn": "w̃",
}  # fmt: skip
PHONE_GROUPS = [[name] for name in IPA]
