"""Lines that each begin with a number or an id, which is not a part of the sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, pairwise

from morphgrid.corpora.text_formats.fields import is_heading
from morphgrid.corpora.text_formats.reading import TITLE_ROWS
from morphgrid.languages.number_words import NOUNS_AFTER_NUMBERS

# 12. and 12) and [12], and what `grep -n` writes. The 1 of 1,5 and the 12 of 12:30 do not match.
_NUMBER = re.compile(r"\s*[\[(]?(\d{1,12})(?:[.)\]:;,|]\s+|[.)\]:;,|](?!\d)|\s+|$)")
# If most lines are like `11,Да`, then 12 is the label of the line `12,5 июля` too.
_CELL = re.compile(r"(\d{1,12})[:;,]")
# A verse or a clause: 3:16, 2.1.4.
_CLAUSE = re.compile(r"\s*(?:\d{1,3}[.:])+([1-9]\d{0,2})\.?\s+")
# As in a Kaldi `text` file: spk1_0042, ru0001, 19-198-0001, анна_12, wav/a1.wav.
_ID = re.compile(
    r"\s*((?=[\w./-]*\d)(?:(?a:(?=[\w./-]*[A-Za-z_]|\d+-\d+-\d+\s+\D)[\w./-]{2,})|[\w.-]{1,99}_[\w.-]+))"
    r"(?::?(?:\s+|$)|[,;](?!\s))"
)
_NOUN = re.compile(rf"(?i)(?:{'|'.join(' '.join(NOUNS_AFTER_NUMBERS.values()).split())})\b")
_YEARS = range(800, 2100)
_FEWEST_WITHOUT_CAPITALS = 10


def find_label(sample: Sequence[str]) -> re.Pattern[str] | None:
    """Return the pattern of the number or id that these lines begin with, if they have one."""
    lines = [line for line in sample if line.strip()]
    cells = sum(bool(re.match(r"\d+[:;,][^\s\d]", line)) for line in lines) > len(lines) / 2
    for pattern in (_CELL if cells else _NUMBER, _CLAUSE, _ID):
        matches = list(map(pattern.match, lines))
        found = [match for match in matches if match]
        # If the next token matches too, the text consists of numbered tokens (w12 w7), and has no labels.
        alike = sum(bool(pattern.match(_text(match))) for match in found)
        if len(found) < 2 or alike > len(found) / 2:
            continue
        titles = min(matches.index(found[0]), TITLE_ROWS) if len(found) > 2 else 0
        everywhere = len(found) >= 0.95 * (len(lines) - titles)
        if pattern is _ID:
            if everywhere and _are_ids([match[1] for match in found]):
                return pattern
            continue
        steps = [int(b[1]) - int(a[1]) for a, b in pairwise(found)]
        # Numbers that count by one may have headings among them, and start anew below each.
        counting = steps.count(1) >= max(2, 0.7 * len(steps)) and len(found) >= 2 / 3 * len(lines)
        if (counting or (everywhere and pattern is not _CLAUSE)) and _are_labels(found, steps):
            return pattern
    return None


def without(label: re.Pattern[str], lines: Iterable[str]) -> Iterator[str]:
    """Yield the lines without their labels, and without a comment or the names of columns above them."""
    for line in dropwhile(lambda line: is_heading(line) and not label.match(line), lines):
        yield _text(found) if (found := label.match(line)) else line


def _text(label: re.Match[str]) -> str:
    return label.string[label.end() :]


def _are_ids(labels: Sequence[str]) -> bool:
    """Return whether the labels look like ids: nearly all distinct, and of one or a few shapes."""
    shapes = {re.sub(r"[^\W_]+", "a", label) if re.search("_|-.*-", label) else label[:1] for label in labels}
    return len(set(labels)) > 0.9 * len(labels) and len(shapes) <= max(1, len(labels) / 10)


def _are_labels(found: Sequence[re.Match[str]], steps: Sequence[int]) -> bool:
    """Return whether the numbers that open the lines are labels, rather than part of the sentences.

    `5 рублей` and `1812 год` begin with numbers too, but they continue in lower case.
    """
    labels, texts = [match[1] for match in found], list(map(_text, found))
    if sum(bool(_NOUN.match(text)) for text in texts) > len(texts) / 2:  # 8 Марта
        return False
    if all(int(label) in _YEARS for label in labels) and steps.count(1) < len(steps) / 2:  # a chronicle
        return False
    if sum(text.lstrip('"«„—–- ')[:1].isupper() for text in texts) >= 0.7 * len(texts):
        return len(labels) > 2 or steps[0] > 0
    if all(label[0] == "0" and len(label) > 2 for label in labels[:9]):
        return True
    # If the texts all begin alike (1 рубль, 2 рубля), the numbers are quantities of one noun.
    varied = len({text[:2] for text in texts}) > 2
    rising = sum(step > 0 for step in steps) >= 0.9 * len(steps)
    counted = set(steps) == {1} and sum(" " in text for text in texts) > len(texts) / 2
    # `uniq -c` and `nl` set their numbers flush right.
    flush = len({match.end(1) for match in found}) == 1 and found[0].end(1) >= 6 > len(labels[0])
    # Ids never repeat, even when shuffled. Among this many sentences, quantities would.
    unique = len(set(labels)) == len(labels) >= 3 * _FEWEST_WITHOUT_CAPITALS
    return varied and (counted or flush or unique or (rising and len(labels) >= _FEWEST_WITHOUT_CAPITALS))
