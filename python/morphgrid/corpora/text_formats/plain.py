"""The default format of text. It recognises each file by its content, and otherwise reads plain text."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path

from morphgrid import files
from morphgrid.corpora.text_formats import conllu, foreign, fortunes, json_text, numbered, tables, wiki
from morphgrid.corpora.text_formats.reading import SAMPLE_LINES, NotProseError, Reading
from morphgrid.corpora.text_formats.wrapping import unwrap

_OPENING = 1 << 14
# Matches an XML file's root element, but not the <s>, <unk> or <i> with which a plain text may begin.
_ROOT = re.compile(
    r"\s*(?:(?:<\?[^>]*>|<!DOCTYPE(?:[^>\[]|\[[^\]]*\])*>|<!--(?:[^-]|-(?!->))*-->)\s*)*"
    r"<(?!(?i:s|unk|[abiu]|em|strong)>)(?:[\w.-]+:)?([A-Za-z][\w.-]*)(?:\s+[\w:.-]+\s*=|\s*>)",
    re.ASCII,
)
_CONLLU = re.compile(r"\A\s*(?:#.*\n)*\d+(?:-\d+)?(?:\t[^\t\n]*){9}$", re.MULTILINE)

_Reader = Callable[[Iterable[str]], Iterator[str]]


def paragraphs(path: Path, encodings: Sequence[str], reading: Reading) -> Iterator[str]:
    """Yield the file's paragraphs. A format that is not read raises `NotProseError` before the first."""
    with files.reading(path) as file:
        stream = files.peekable(file)
        if root := _xml_root(stream, path):
            yield from _xml(root, stream, path)
            return
        lines = files.decode_lines(stream, path, encodings)
        sample = list(islice(lines, SAMPLE_LINES))
        _, reader = _recognise(sample, path, reading)
        reader = reader or (iter if reading.by_line else partial(unwrap, knows=reading.knows))
        yield from reader(chain(sample, lines))


def structure(path: Path) -> str | None:
    """Name the file's format, if it has ids, fields or markup that would be taken for tokens."""
    with files.reading(path) as file:
        stream = files.peekable(file)
        if _xml_root(stream, path):
            return "XML"
        return _recognise(list(islice(files.decode_lines(stream, path), SAMPLE_LINES)), path, Reading())[0]


def _xml_root(stream: BufferedReader, path: Path) -> str | None:
    """Return the root element's name if the file is XML. Unsupported formats are refused here too."""
    raw = stream.peek()[:_OPENING]
    foreign.refuse_binary(raw, path)
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    opening = raw.decode("utf-16" if wide else "utf-8-sig", "replace")
    opening = re.sub("\r\n?", "\n", opening)
    foreign.refuse_markup(opening, path)
    if wiki.OPENING.match(opening):
        return None
    if not (found := _ROOT.match(opening)):
        return "?xml" if opening.startswith("<?xml") else None
    # <noise> at the start of a transcript opens no element.
    is_element = "</" in re.sub("</[sS]>", "", opening) or not found[0].endswith(f"<{found[1]}>")
    return found[1] if is_element else None


def _xml(root: str, stream: BufferedReader, path: Path) -> Iterator[str]:
    from morphgrid.corpora.text_formats import fb2, tei

    if root == "FictionBook":
        return fb2.paragraphs(tei.parse_stream(stream, path))
    if root not in ("TEI", "TEI.2", "teiCorpus", "?xml"):
        is_html = re.fullmatch("html|p|div|h[1-6]|span|table|ul|meta|title|pre", root.lower())
        kind = "HTML" if is_html else f"XML with the root <{root}>, and neither TEI nor FB2"
        raise NotProseError(path, kind)
    tree = tei.parse_stream(stream, path)
    if tree.find(".//{*}seg/{*}fs") is not None:
        raise NotProseError(path, "a layer of NKJP's annotation", "Set `format: nkjp`")
    if tree.find(".//{*}body") is None:
        raise NotProseError(path, "XML without a body of text")
    return tei.paragraphs_below(tree)


def _recognise(sample: Sequence[str], path: Path, reading: Reading) -> tuple[str | None, _Reader | None]:
    """Return the name and the reader of the format that these first lines have.

    Both are None for plain text. The name alone is None for tab-separated lines, which may just be tokens.
    """
    opening = "".join(f"{line[:_OPENING]}\n" for line in sample[:100])
    if wiki.OPENING.match(opening):
        return "WikiExtractor's output", wiki.paragraphs
    if json_text.is_json(opening, path):
        return "JSON", partial(json_text.paragraphs, path=path, reading=reading)
    if _CONLLU.match(opening):
        return "CoNLL-U", partial(conllu.written, path=path)
    foreign.refuse_records(sample, path)
    if table := tables.find_table(sample, path):
        # Tokens may be separated by tabs too.
        name = None if table.delimiter == "\t" and not tables.has_ids_or_header(table) else "a table"
        return name, partial(tables.paragraphs, table=table, path=path, reading=reading)
    foreign.refuse_markdown(sample, path)
    if label := numbered.find_label(sample):
        reading.note("each line begins with a number or an id, which is left out")
        return "a list of numbered lines", partial(numbered.without, label)
    if sample.count("%") > max(1, len(sample) / 50):
        return "a file of fortunes", fortunes.sayings
    return None, None
