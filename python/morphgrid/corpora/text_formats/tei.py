"""TEI texts. Of a play, only the spoken lines; of anything else, the paragraphs and verse of its body."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lxml import etree

from morphgrid.errors import UserError
from morphgrid.files import open_bytes

FILES = "**/*.xml*"
_UNSPOKEN = ("{*}stage", "{*}speaker", "{*}note", "{*}head", "{*}fw", "{*}sic", "{*}del", "{*}castList")
_BLOCKS = ("{*}p", "{*}l", "{*}lg", "{*}ab", "{*}u", "{*}lb")


def parse_xml(path: Path) -> etree._Element:
    """Without entities from elsewhere, and with libxml2's limit of 256 levels."""
    parser = etree.XMLParser(remove_comments=True, remove_pis=True)
    try:
        with open_bytes(path) as stream:
            return etree.parse(stream, parser).getroot()
    except etree.XMLSyntaxError as error:
        raise UserError(f"{path}:{error.lineno}: this is not well-formed XML: {error.msg}") from error


def paragraphs(path: Path, encodings: Sequence[str]) -> Iterator[str]:
    root = parse_xml(path)
    is_play = root.find(".//{*}sp") is not None
    etree.strip_elements(root, *_UNSPOKEN, with_tail=False)
    for body in root.iter("{*}body"):
        for block in body.iter(*_BLOCKS):
            block.tail = ("" if block.get("break") == "no" else " ") + (block.tail or "")
        # A speech or a stanza is one paragraph, since its sentences run across lines of verse.
        names = ("{*}sp",) if is_play else _BLOCKS
        for element in body.iter(*names):
            if next(element.iterancestors(*names), None) is None:
                yield re.sub(
                    r"\s+", " ", etree.tostring(element, method="text", encoding=str, with_tail=False)
                )
