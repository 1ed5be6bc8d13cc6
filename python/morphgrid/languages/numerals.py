"""What the numerals of Russian and Polish share. Each language decides which strings are Roman numerals."""

_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}


def roman_value(numeral: str) -> int:
    """Return a Roman numeral's value. A digit before a greater one is subtracted: XIV is 10 - 1 + 5."""
    digits = [_DIGITS[letter] for letter in numeral]
    return sum(-one if one < after else one for one, after in zip(digits, [*digits[1:], 0], strict=True))


def summands(value: int) -> list[int]:
    """Split a number below 1000 into the values that have a word each: 812 is 800 and 12."""
    rest = value % 100
    parts = (value - rest, rest) if rest < 20 else (value - rest, rest - rest % 10, rest % 10)
    return [part for part in parts if part]
