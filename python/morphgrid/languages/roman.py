"""Roman numerals. Each language decides which strings are one."""

_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}


def roman_value(numeral: str) -> int:
    """Return a Roman numeral's value. A digit before a greater one is subtracted: XIV is 10 - 1 + 5."""
    digits = [_DIGITS[letter] for letter in numeral]
    return sum(-one if one < after else one for one, after in zip(digits, [*digits[1:], 0], strict=True))
