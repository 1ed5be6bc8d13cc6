"""The National Corpus of Polish in TEI: a folder for each text, with header.xml and ann_morphosyntax.xml."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path

from lxml import etree

from morphgrid.corpora.records import Token
from morphgrid.corpora.text_formats.noise import Noise
from morphgrid.corpora.text_formats.tei import parse_xml
from morphgrid.errors import UserError
from morphgrid.files import open_bytes

FILES = "**/ann_morphosyntax.xml*"
_SPOKEN = {"#typ_konwers", "#typ_media", "#typ_qmow"}
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_AHEAD = 8

_Text = tuple[list[tuple[str, list[Token]]], Counter[str]]


def paragraphs(path: Path, encodings: Sequence[str], channel: str = "all") -> Iterator[str]:
    if channel in ("all", _channel(path)):
        for paragraph in _paragraphs(path):
            fields = (_fields(segment, path) for segment in paragraph.iter("{*}seg"))
            yield "".join(("" if _joined(f) else " ") + _text(f["orth"]) for f in fields).strip()


def tagged(
    paths: Mapping[str, Path], channel: str, noise: Noise, workers: int, left_out: Counter[str]
) -> Iterator[tuple[str, list[Token]]]:
    """Yield each sentence's paragraph name and tokens. `noise` is removed from spoken texts."""
    for sentences, dropped in _texts(paths, channel, noise, workers):
        left_out.update(dropped)
        yield from sentences


def _texts(paths: Mapping[str, Path], channel: str, noise: Noise, workers: int) -> Iterator[_Text]:
    """Yield the parsed texts in order, holding only a few for each worker in memory."""
    if workers == 1:
        yield from (_read(name, path, channel, noise) for name, path in paths.items())
        return
    with ProcessPoolExecutor(workers) as pool:
        waiting = deque[Future[_Text]]()
        for name, path in paths.items():
            waiting.append(pool.submit(_read, name, path, channel, noise))
            if len(waiting) > _AHEAD * workers:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _read(name: str, path: Path, channel: str, noise: Noise) -> _Text:
    sentences, left_out, text_channel = [], Counter[str](), _channel(path)
    if channel in ("all", text_channel):
        for number, paragraph in enumerate(_paragraphs(path), 1):
            for sentence in paragraph.iter("{*}s"):
                tokens = [_token(segment, path) for segment in sentence.iter("{*}seg")]
                kept = noise.filter(tokens, left_out) if text_channel == "speech" else tokens
                sentences.append((f"{name}#{number}", kept))
    return sentences, left_out


def _channel(path: Path) -> str:
    header = path.with_name("header.xml")
    if not header.is_file():
        raise UserError(f"{header} is missing, and it tells speech from text. Unpack the whole corpus.")
    references = parse_xml(header).iter("{*}catRef")
    return "speech" if any(_SPOKEN.intersection(r.get("target", "").split()) for r in references) else "text"


def _paragraphs(path: Path) -> Iterator[etree._Element]:
    try:
        with open_bytes(path) as stream:
            for _, paragraph in etree.iterparse(stream, tag="{*}p", remove_comments=True):
                yield paragraph
                paragraph.clear()
    except etree.XMLSyntaxError as error:
        raise UserError(f"{path}:{error.lineno}: this is not well-formed XML: {error.msg}") from error


def _fields(segment: etree._Element, path: Path) -> dict[str, etree._Element]:
    fields = {field.get("name", ""): field for field in segment.iterfind("{*}fs/{*}f")}
    if "orth" not in fields:
        raise UserError(f"{path}:{segment.sourceline}: this segment has no orth. Give ann_morphosyntax.xml.")
    return fields


def _text(field: etree._Element) -> str:
    return etree.tostring(field, method="text", encoding=str, with_tail=False).strip()


def _joined(fields: Mapping[str, etree._Element]) -> bool:
    return "nps" in fields and fields["nps"].find("*[@value='false']") is None


def _token(segment: etree._Element, path: Path) -> Token:
    origin = f"{path}:{segment.sourceline}"
    choice = segment.find(".//{*}f[@name='choice']")
    chosen = "" if choice is None else choice.get("fVal", "").removeprefix("#")
    for symbol in segment.iter("{*}symbol"):
        if symbol.get(_ID) == chosen:
            for lexeme in symbol.iterancestors("{*}fs"):
                if (ctag := lexeme.find("{*}f[@name='ctag']/{*}symbol")) is not None:
                    tag = ":".join(filter(None, (ctag.get("value"), symbol.get("value"))))
                    return Token(_text(_fields(segment, path)["orth"]), "_", tag, "_", origin)
    raise UserError(f"{origin}: this segment has no chosen tag (disamb). Give a disambiguated corpus.")
