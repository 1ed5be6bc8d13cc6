"""Stage 1: language-model text."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

from morphgrid.corpora.formats import Channel, corpus_files, read_documents
from morphgrid.corpora.leaks import HeldOut
from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_json, read_table, write_json, write_lines
from morphgrid.grid.jobs.sources import root
from morphgrid.languages import load_language
from morphgrid.languages.base import Language
from morphgrid.languages.garbled import read_paragraphs
from morphgrid.lexicons.spellings import count_spellings
from morphgrid.ngram.corpus import Corpus

T = TypeVar("T")
TRANSCRIPTS = "training transcripts"


def normalize(
    out: Path,
    language: str,
    location: Mapping[str, Path],
    format: str,
    files: list[str],
    exclude: list[str],
    channel: Channel,
) -> list[str]:
    tongue, left_out, documents = load_language(language), Counter[str](), []
    errors, damaged = [], []

    def sentences() -> Iterator[str]:
        for document in read_documents(format, root(location), files, exclude, tongue.encodings, channel):
            count = 0
            try:
                for paragraph, found, own in read_paragraphs(document.paragraphs, tongue, document.path):
                    count += len(found)
                    yield from map(" ".join, found)
                    if own:
                        left_out.update(own)
                        damaged.append(f"{document.name}\t{_counted(own)}\t{' '.join(paragraph.split())}")
            except UserError as error:
                errors.append(str(error))
            documents.append((document.name, count))

    write_lines(out / "sentences.txt", sentences())
    if errors:
        raise UserError("\n".join(errors))
    if not any(count for _, count in documents):
        raise UserError(f"{root(location)} holds no sentence in the language '{language}'.")
    if format == "plain" and not files and root(location).is_dir():
        named = set(corpus_files(format, root(location), [], []))
        if others := sorted(corpus_files(format, root(location), ["**/*"], []).keys() - named):
            left_out["files not named *.txt (unread.txt; set `files` to read them)"] = len(others)
            write_lines(out / "unread.txt", others)
    write_json(out / "documents.json", documents)
    write_json(out / "left_out.json", left_out)
    write_lines(out / "left_out.txt", damaged)
    return [f"left out: {_counted(left_out)}"] if left_out else []


def _counted(causes: Counter[str]) -> str:
    return ", ".join(f"{cause} {count:,}" for cause, count in causes.most_common())


def held_out_sentences(data: Iterable[Path]) -> tuple[list[list[str]], list[list[str]]]:
    """The utterances of dev and test, and the sentences within them."""
    sets = [
        path.parent
        for folder in data
        for path in sorted(folder.glob("*/text"))
        if path.parent.name != "train"
    ]
    inner = [line.split() for folder in sets for path in folder.glob("sentences") for line in own_lines(path)]
    return [words for folder in sets for words in read_table(folder / "text").values()], inner


def select(
    out: Path,
    language: str,
    sources: Mapping[str, Path],
    held_out: Sequence[Path],
    transcripts: Path | None,
    words: int | Path | None,
    seed: int,
) -> list[str]:
    """Each distinct sentence once, without what dev and test hold."""
    tongue, prompts = load_language(language), HeldOut(*held_out_sentences(held_out))
    documents = [item for name, folder in sources.items() for item in _documents(name, folder)]
    total = sum(len(lines) for _, lines in documents)
    if transcripts:
        documents.append(
            (TRANSCRIPTS, list(map(" ".join, read_table(transcripts / "train/text.spelled").values())))
        )

    kept: dict[str, str] = {}
    leaks, tally = ["file\tsentences_removed\tprompts_quoted\tleft_out_whole"], Counter[str]()
    for name, lines in documents:
        clean, quoted = _without_leaks(lines, tongue, prompts)
        whole = name != TRANSCRIPTS and prompts.is_source(quoted, len(lines) / total)
        if len(clean) < len(lines):
            leaks.append(f"{name}\t{len(lines) - len(clean)}\t{quoted}\t{'yes' if whole else 'no'}")
        tally["leaks"] += len(lines) - len(clean)
        tally["files_left_out"] += whole
        for plain, spelled in () if whole else clean:
            tally["duplicates"] += plain in kept
            kept.setdefault(plain, spelled)
    if not kept:
        raise UserError("No LM text is left once the dev and test sentences are removed. Add `text.sources`.")

    if words:
        kept = dict(sample(list(kept.items()), [line.count(" ") + 1 for line in kept], words, seed))
    corpus = Corpus.from_sentences(map(str.split, kept))
    corpus.save(out / "corpus")
    write_lines(out / "sentences.txt", kept)
    write_lines(out / "leaks.tsv", leaks)
    counts, spellings = count_spellings(map(str.split, kept.values()), tongue)
    write_lines(out / "words.txt", (f"{word} {count}" for word, count in counts.items()))
    write_json(out / "spellings.json", spellings)
    write_json(
        out / "summary.json",
        {"sentences": len(kept), "words": len(corpus.tokens), "types": len(counts), **tally},
    )
    return [
        f"{len(corpus.tokens):,} words, {len(counts):,} types. Removed {tally['duplicates']:,} duplicates, "
        f"{tally['leaks']:,} that repeat dev or test, and {tally['files_left_out']} whole files"
    ]


def sample(sentences: Sequence[T], lengths: Sequence[int], words: int | Path, seed: int) -> list[T]:
    """Whole sentences up to so many words, or another text's size. A smaller sample lies within a larger."""
    wanted, chosen = words if isinstance(words, int) else read_json(words / "summary.json")["words"], []
    if wanted > sum(lengths):
        raise UserError(
            f"A sample of {wanted:,} words is asked of a text of {sum(lengths):,}. Lower `words`."
        )
    for index in random.Random(seed).sample(range(len(sentences)), len(sentences)):
        if wanted > 0:
            chosen.append(index)
            wanted -= lengths[index]
    return [sentences[index] for index in sorted(chosen)]


def _documents(source: str, folder: Path) -> Iterator[tuple[str, list[str]]]:
    lines = own_lines(folder / "sentences.txt")
    for name, count in read_json(folder / "documents.json"):
        yield f"{source}/{name}", list(islice(lines, count))


def _without_leaks(
    lines: Sequence[str], language: Language, held_out: HeldOut
) -> tuple[list[tuple[str, str]], int]:
    """The other sentences, plain and as spelled, and the number of prompts quoted."""
    clean, quoted = [], set[int]()
    for line in lines:
        plain = language.plain(line)
        words = plain.split()
        if found := held_out.quoted(words):
            quoted |= found
        elif not held_out.repeats(words):
            clean.append((plain, line))
    return clean, len(quoted)
