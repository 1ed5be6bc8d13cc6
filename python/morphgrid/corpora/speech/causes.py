"""Utterances that were left out, counted by cause."""

import re
from collections.abc import Iterable, Iterator

from morphgrid.corpora.records import LeftOut
from morphgrid.grouping import grouped

_EXAMPLES = 3
# What differs between utterances that fail for one reason: a quoted word, a file's name, a number.
_PARTICULAR = re.compile(
    r"(?<!\w)'[^']*'|«[^»]*»|\([^()]*\)|(?<=^its recording ).+?(?= (?:is|has|ends|cannot|holds|failed)\b)"
    r"|^.+(?= is outside the corpus| could be )|\S+\.\w{2,8}(?::\d+)?(?!\w)|\d+(?:\.\d+)?"
)


def by_cause(items: Iterable[LeftOut]) -> Iterator[str]:
    """Yield a line with the count of each cause, commonest first, each followed by indented examples."""
    groups = grouped(items, lambda item: _PARTICULAR.sub("…", item.cause))
    for kind, group in sorted(groups.items(), key=lambda pair: -len(pair[1])):
        is_alike = all(item.cause == group[0].cause for item in group)
        yield f"{len(group):,}: {group[0].cause if is_alike else kind}"
        for item in group[:_EXAMPLES]:
            yield "    " + ": ".join(filter(None, (item.origin, item.id, "" if is_alike else item.cause)))
