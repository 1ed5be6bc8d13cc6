"""The types that the rules for numbers and abbreviations share.

A rule gets `tokens`, the index `at` of the token to read, and `clause`, which has the words read so far in
this clause. `tokens` ends with empty strings, so that a rule may look ahead.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from morphgrid.languages.pl.numerals import ordinal, roman


class Reading(NamedTuple):
    """The words that a rule reads some tokens as."""

    words: list[str]
    end: int
    """The position after the last token read."""
    sure: bool = True
    """False if this is only the likeliest of several readings. No language model is then trained on it."""


class Member(NamedTuple):
    link: str
    """The word before it, if it is not the first."""
    token: str


class Series(NamedTuple):
    """Numbers that share the words around them: od 5 do 10 maja. Most often there is only one."""

    members: list[Member]
    end: int

    @property
    def tokens(self) -> list[str]:
        return [member.token for member in self.members]

    def read(self, case: str, say: Callable[[str, str], Iterable[str]]) -> list[str]:
        """Read each token with `say`, in `case` or in the case that a preposition between them takes."""
        words = []
        for link, token in self.members:
            case = "gen" if link == "do" else case
            words += [link] * link.isalpha() + list(say(token, case))
        return words

    def ordinals(self, case: str, gender: str = "m3") -> list[str]:
        """Read each number, Arabic or Roman, as an ordinal."""
        return self.read(case, lambda token, its_case: ordinal(roman(token) or int(token), its_case, gender))

    def last_case(self, case: str) -> str:
        """Return the case of the last number, and so of the noun, when the first is in `case`."""
        return "gen" if any(link == "do" for link, _ in self.members) else case


DASHES = frozenset("-–—")
_LINKS = DASHES | {"i", "lub", "albo", "czy", "oraz", "bądź", "do"}


def series(tokens: list[str], at: int, clause: list[str], belongs: Callable[[str, str], bool]) -> Series:
    """Return the series that starts at `at`. `belongs(link, token)` says if a further token is in it."""
    links = _LINKS | {","} | ({"a"} if {"między", "pomiędzy"} & set(clause[-3:]) else set())
    links |= {"na"} if clause[-1:] in (["z"], ["ze"]) else set()
    members, end = [Member("", tokens[at])], at + 1
    while True:
        link = end + (tokens[end] == "." and tokens[end + 1] in links - DASHES)  # w 2. i 3. klasie
        link += tokens[end : end + 2] == [".", "-"]
        if tokens[link] not in links or not belongs(tokens[link], tokens[link + 1]):
            return Series(members, end)
        members.append(Member(tokens[link], tokens[link + 1]))
        end = link + 2
