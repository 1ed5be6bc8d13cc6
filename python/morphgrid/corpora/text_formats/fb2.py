"""FictionBook 2, the usual format of Russian e-books."""

from collections.abc import Iterator

from lxml import etree

from morphgrid.corpora.text_formats.tei import text_of

_UNREAD = ("{*}title", "{*}subtitle", "{*}text-author", "{*}table")
_NOTES = ("notes", "comments", "footnotes", "примечания", "комментарии", "сноски")


def paragraphs(root: etree._Element) -> Iterator[str]:
    """Yield the book's paragraphs and lines of verse, without headings, notes and their marks."""
    for number, body in enumerate(root.iterfind("{*}body")):
        if number and body.get("name", "").lower() in _NOTES:
            continue
        etree.strip_elements(body, *_UNREAD, with_tail=False)
        for link in list(body.iter("{*}a")):
            if link.get("type") == "note" or not any(map(str.isalpha, text_of(link))):
                link.text, link[:] = None, []
        yield from map(text_of, body.iter("{*}p", "{*}v"))
