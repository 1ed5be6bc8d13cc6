"""Files of tags, with a sentence a line. A tag is class:gender:number:case, and + joins those of a word."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path

from morphgrid.corpora.records import TaggedSentence
from morphgrid.files import own_lines, write_lines
from morphgrid.languages.base import Language, Tag

_BATCH = 20_000
Tagging = Callable[[Sequence[Sequence[str]]], list[list[Tag]]]


def tag_function(language: Language, tagger: Path | None) -> Tagging:
    """Return the function that tags sentences of segments: a trained tagger's, or else the language's own."""
    if tagger is None:
        return language.tag
    from morphgrid.tagging.taggers import load_tagger

    return load_tagger(tagger, language).parsed


def write_tags(
    path: Path, language: Language, tagger: Path | None, sentences: Iterator[Sequence[str]]
) -> None:
    """Tag sentences of words, and write the tags."""
    tag, segments = tag_function(language, tagger), cache(language.segments)

    def lines() -> Iterator[str]:
        while batch := list(islice(sentences, _BATCH)):
            tagged = tag([list(chain(*map(segments, words))) for words in batch])
            for words, tags in zip(batch, tagged, strict=True):
                texts = map(":".join, tags)
                yield " ".join("+".join(islice(texts, len(segments(word)))) for word in words)

    write_lines(path, lines())


def read_tags(path: Path, categories: Iterable[str]) -> Iterator[list[str]]:
    """Yield the tags of each sentence's words, with these categories alone."""
    fields = [i for i, name in enumerate(Tag._fields) if name == "pos" or name in categories]

    @cache
    def reduced(word: str) -> str:
        tags = (tag.split(":") for tag in word.split("+"))
        return "+".join(":".join(filter(None, (tag[i] for i in fields))) for tag in tags)

    return (list(map(reduced, line.split())) for line in own_lines(path))


def read_tagged_sentences(paths: Iterable[Path]) -> list[TaggedSentence]:
    """Read lines of segments, their own tags and their paragraph, with tabs between the three."""
    rows = (line.split("\t", 2) for path in paths for line in own_lines(path))
    return [TaggedSentence(segments.split(), tags.split(), paragraph) for segments, tags, paragraph in rows]
