"""Text in JSON: a record on each line, or one document that lists its records."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from morphgrid.corpora.text_formats import wiki
from morphgrid.corpora.text_formats.fields import TEXT_NAMES, choose
from morphgrid.corpora.text_formats.reading import SAMPLE_LINES, NotProseError, Reading
from morphgrid.corpora.text_formats.wrapping import unwrap
from morphgrid.errors import UserError

_OPENING = re.compile(
    r'\s*(?:\[\s*)?\{\s*(?:"[^"\n]*"\s*:|\})|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*(?:,\s*"|\]\s*$)'
)
# JSON can escape a lone surrogate, such as half of an emoji, which cannot be encoded in UTF-8.
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_json(opening: str, path: Path) -> bool:
    """Return whether a file with this `opening` is meant to be JSON, even if some line is invalid."""
    named = {".json", ".jsonl", ".ndjson"}.intersection(path.suffixes)
    return bool(
        _OPENING.match(opening)
        or (named and opening.lstrip().startswith(('"', "[", "{")))
        or opening.count('\n{"') > opening.count("\n") / 2
    )


def paragraphs(lines: Iterable[str], path: Path, reading: Reading) -> Iterator[str]:
    """Yield the paragraphs of the one field that holds each record's text."""
    records = ((where, record) for where, value in _values(lines, path) for record in _records(value))
    first = list(islice(records, SAMPLE_LINES))
    columns: dict[str, list[str]] = {}
    for _, record in first:
        for name, value in record.items():
            columns.setdefault(name, []).append(_text(value))
    if not columns:
        raise NotProseError(path, "JSON without text")
    name = choose(columns, True, path, reading)
    for where, record in chain(first, records):
        if name not in record:
            raise UserError(
                f"{where}: a record lacks the field {name}, which holds the text of the other records."
            )
        text = _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", _text(record[name]))
        is_article = {"id", "url", "title", "text"} <= record.keys()
        if is_article and ("revid" in record or "curid" in str(record["url"])):
            yield from wiki.article(text.splitlines(), str(record["title"]))
        else:
            yield from unwrap(text.splitlines(), reading.knows) if "\n" in text else [text]


def _values(lines: Iterable[str], path: Path) -> Iterator[tuple[str, Any]]:
    """Yield each JSON value of the file, after its place for messages."""
    rest, single = iter(lines), False
    for number, line in enumerate(rest, 1):
        if not line.strip():
            continue
        try:
            try:
                yield f"{path}:{number}", json.loads(line, strict=False)
                single = True
            except json.JSONDecodeError:
                if single:
                    raise
                yield from ((str(path), value) for value in _indented("\n".join([line, *rest])))
        except json.JSONDecodeError as error:
            raise UserError(f"{path}:{number + error.lineno - 1}: this is not JSON: {error.msg}.") from error
        except RecursionError as error:
            raise UserError(f"{path}:{number}: this JSON is nested too deeply.") from error


def _indented(text: str) -> Iterator[Any]:
    """Yield the JSON values of a text in which each may take several lines, as `jq` writes them."""
    decoder, start, end = json.JSONDecoder(strict=False), re.compile(r"\S"), 0
    while found := start.search(text, end):
        value, end = decoder.raw_decode(text, found.start())
        yield value


def _records(value: Any) -> Iterator[dict[str, Any]]:
    """Yield the records in a JSON value, with nested fields flattened to names such as `meta.title`.

    A wrapper such as {"samples": [...]} gives the records that it lists.
    """
    if isinstance(value, str):
        yield {"text": value}
    elif isinstance(value, list):
        for item in value:
            yield from _records(item)
    elif isinstance(value, dict) and value:
        lists = [item for item in value.values() if isinstance(item, list) and item and _has_text(item[0])]
        if len(lists) == 1 and not _has_text(value):
            yield from _records(lists[0])
        else:
            inner = {k: item for k, item in value.items() if isinstance(item, dict)}
            nested = {f"{k}.{name}": item for k, fields in inner.items() for name, item in fields.items()}
            yield {k: item for k, item in value.items() if k not in inner} | nested


def _has_text(value: Any) -> bool:
    return isinstance(value, dict) and any(k.lower() in TEXT_NAMES and _text(v) for k, v in value.items())


def _text(value: Any) -> str:
    """Return a field's text. A list of strings is joined as paragraphs or, if none has a space, as tokens."""
    if isinstance(value, list):
        items = [item for item in value if isinstance(item, str)]
        return ("\n\n" if any(" " in item for item in items) else " ").join(items)
    return value if isinstance(value, str) else ""
