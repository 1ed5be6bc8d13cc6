"""How Slavic numerals are put together."""


def summands(value: int) -> list[int]:
    """Split a number below 1000 into the values that have a word each: 812 is 800 and 12."""
    rest = value % 100
    parts = (value - rest, rest) if rest < 20 else (value - rest, rest - rest % 10, rest % 10)
    return [part for part in parts if part]
