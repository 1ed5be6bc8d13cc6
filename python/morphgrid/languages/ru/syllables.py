"""Russian syllables: one vowel each, with the longest onset whose sonority never falls.

Obstruents < nasals < liquids: се-стра, о-кно, кар-та, вол-на. й, ь and ъ end the syllable of what
precedes them: май-ка, рай-он, пись-мо, подъ-езд. A word with no vowel is one piece.
"""

from morphgrid.languages.sonority import Syllabifier

syllables = Syllabifier(vowels="аеиоуыэюя", scale=["бвгджзкпстфхцчшщ", "мн", "лр"], closing="йьъ")
