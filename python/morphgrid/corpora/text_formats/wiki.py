"""WikiExtractor's output: each article between <doc ...> and </doc>, with a paragraph on each line."""

import html
import re
from collections.abc import Iterable, Iterator

OPENING = re.compile(r"\s*<doc(?: id=.* url=.*>\s*\n|(?: \w+=.*)?>[ \t]*\n(?!\s*<))")
_TITLE = re.compile(r' title="(.*)">')
# What the extractor leaves behind: tags and links, switches, and the marks of sections and lists.
_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>|__[A-Z]+__|\[\[(?:[^\[\]|]*\|)*|\]\]|^(?:Section|BULLET)::::-?")


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Yield the paragraphs of every article."""
    title, body = "", list[str]()
    for line in lines:
        if line.startswith(("<doc ", "<doc>", "</doc>")):
            yield from article(body, title)
            title, body = "".join(_TITLE.findall(line)), []
        else:
            body.append(line)
    yield from article(body, title)


def article(lines: Iterable[str], title: str) -> Iterator[str]:
    """Yield one article's paragraphs, without the title that may be repeated above them."""
    texts = [text for line in lines if (text := _MARKUP.sub("", html.unescape(line)).strip())]
    yield from texts[texts[:1] == [html.unescape(title)] :]
