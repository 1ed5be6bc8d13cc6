"""TEI texts. From a play, only the spoken lines are read. From any other, its paragraphs and verse."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from morphgrid.errors import UserError
from morphgrid.files import reading


def _any_namespace(names: str) -> tuple[str, ...]:
    return tuple(f"{{*}}{name}" for name in names.split())


FILES = "**/*.xml*"
_UNSPOKEN = _any_namespace(
    "stage speaker note head fw del castList figure desc gap am surplus metamark formula index "
    "witDetail wit vocal kinesic incident"
)
_BLOCKS = _any_namespace("p l lg ab u sp")
_LOOSE = _any_namespace("s said q quote item")
"""These are paragraphs only if they are neither inside another paragraph nor around one."""
_BREAKS = _any_namespace("lb pb cb")
_APART = _any_namespace("s item cell")
"""These always end a word, even if no space follows them."""
_PREFERRED = _any_namespace("corr reg expan lem")
_JOINED = "\N{WORD JOINER}"
_SPACE = re.compile(rf"-?\s*{_JOINED}\s*|\s{{2,}}|[^\S ]")


def parse_xml(path: Path) -> etree._Element:
    """Parse an XML file, and return the root of its tree."""
    with reading(path) as stream:
        return parse_stream(stream, path)


def parse_stream(stream: BinaryIO, path: Path) -> etree._Element:
    """Parse an open XML file of at most 256 levels without external entities, and return its root."""
    try:
        return etree.parse(stream, etree.XMLParser(remove_comments=True, remove_pis=True)).getroot()
    except etree.XMLSyntaxError as error:
        raise UserError(f"{path}:{error.lineno}: this is not well-formed XML: {error.msg}") from error


def text_of(element: etree._Element) -> str:
    """Return the element's text with single spaces, keeping only line breaks that may have cut a word."""

    def space(found: re.Match[str]) -> str:
        if _JOINED in found[0]:
            return ""
        return "\n" if "\n" in found[0] and text[found.start() - 1] in "-\xad¬" else " "

    text = etree.tostring(element, method="text", encoding=str, with_tail=False).strip()
    return _SPACE.sub(space, text)


def paragraphs(path: Path, encodings: Sequence[str]) -> Iterator[str]:
    """Yield the paragraphs of a file."""
    yield from paragraphs_below(parse_xml(path))


def paragraphs_below(root: etree._Element) -> Iterator[str]:
    """Yield the paragraphs of every text in the tree. A whole speech or stanza is one paragraph."""
    is_staged = root.find(".//{*}castList") is not None
    etree.strip_elements(root, *_UNSPOKEN, with_tail=False)
    _keep_one_reading(root)
    for body in root.iter("{*}body"):
        if next(body.iterancestors("{*}body"), None) is not None:  # a letter or a tale within the text
            continue
        for element in body.iter(*_BLOCKS, *_BREAKS, *_APART):
            if element.get("break") == "no":
                element.tail = _JOINED + (element.tail or "")
            elif etree.QName(element).localname != "pb":  # a page may end inside a word
                element.tail = "\n" + (element.tail or "")
                element.text = "\n" + (element.text or "")
        found = [(etree.QName(block).localname == "sp", text_of(block)) for block in _outermost(body)]
        speeches = [text for is_speech, text in found if is_speech]
        spoken, whole = sum(map(len, speeches)), sum(len(text) for _, text in found)
        # A play's few paragraphs only describe its scenes. A novel may quote a scene, so go by proportions.
        is_play = spoken > whole * (1 / 2 if is_staged else 2 / 3) and (
            is_staged or 2 * len(speeches) >= len(found)
        )
        yield from speeches if is_play else (text for _, text in found)


def _outermost(parent: etree._Element) -> Iterator[etree._Element]:
    for child in parent.iterchildren("{*}*"):
        name = f"{{*}}{etree.QName(child).localname}"
        if name in _BLOCKS or (name in _LOOSE and next(child.iter(*_BLOCKS), None) is None):
            yield child
        else:
            yield from _outermost(child)


def _keep_one_reading(root: etree._Element) -> None:
    """Keep the editor's reading of each set of alternatives, or else the first, and remove note marks."""
    for group in reversed(list(root.iter("{*}choice", "{*}app", "{*}rdgGrp"))):
        options = [*group.iterchildren(*_PREFERRED), *group.iterfind("{*}rdgGrp[{*}lem]"), *group]
        group.text, group[:] = None, options[:1]
        for kept in group:
            kept.tail = None
    for mark in list(root.iter("{*}ref")):
        if mark.get("target", "").startswith("#") and not any(map(str.isalpha, text_of(mark))):
            mark.text, mark[:] = None, []
