"""Hide real books' sentences as prompts in RusLit, and measure what the leak finder removes.

    python tests/benchmarks/leaks.py RUSLIT WORK [--books tuning]

RUSLIT is the unpacked data set. WORK keeps the normalised texts for the next time. It prints the table of
docs/leaks.md. The thresholds were set on the `tuning` books.
"""

import argparse
import random
import textwrap
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from measuring import heading, row

from morphgrid.arrays import offsets, ranges
from morphgrid.corpora.formats import read_documents
from morphgrid.corpora.leaks import HeldOut, find_leaks
from morphgrid.engine.task import Source
from morphgrid.files import own_lines, read_json, write_lines
from morphgrid.languages import load_language
from morphgrid.ngram.corpus import Corpus
from morphgrid.pipeline.data.text import Normalize

RUSSIAN = load_language("ru")
BOOKS = {
    "tuning": "Gogol/Мёртвые души, Gogol/Тарас Бульба, Gogol/Шинель, Turgenev/Отцы и дети, Turgenev/Дым, "
    "Gorky/Мать, Gorky/Фома Гордеев, Bryusov/Огненный ангел, Herzen/Кто виноват, "
    "Tolstoy/Анна Каренина, Tolstoy/Казаки, Dostoevsky/Идиот, Dostoevsky/Игрок, "
    "Dostoevsky/Бедные люди, Chekhov/Дуэль, Chekhov/Палата №6, Lermontov/Герой нашего времени, "
    "Pushkin/Капитанская дочка, Dostoevsky/Записки из подполья",
    "report": "Tolstoy/Воскресение, Tolstoy/Хаджи-Мурат, Tolstoy/Семейное счастье, Dostoevsky/Бесы, "
    "Dostoevsky/Двойник, Dostoevsky/Униженные и оскорблённые, Chekhov/Драма на охоте, Pushkin/Дубровский, "
    "Bryusov/Алтарь победы, Turgenev/Дворянское гнездо",
}


@dataclass
class Text:
    corpus: Corpus
    book_of: np.ndarray
    """For each sentence, the number of its book."""

    def only(self, sentences):
        corpus, lengths = self.corpus, np.diff(self.corpus.boundaries)[sentences]
        tokens = corpus.tokens[ranges(corpus.boundaries[sentences], lengths)]
        return Text(Corpus(corpus.vocabulary, tokens, offsets(lengths)), self.book_of[sentences])

    def cut(self):
        """With a sentence ending every 72 characters too, as if no reader joined wrapped lines."""
        corpus = self.corpus
        line = np.cumsum(np.array([len(word) + 1 for word in corpus.vocabulary])[corpus.tokens]) // 72
        boundaries = np.union1d(corpus.boundaries, np.flatnonzero(np.diff(line)) + 1)
        books = self.book_of[np.searchsorted(corpus.boundaries, boundaries[:-1], "right") - 1]
        return Text(Corpus(corpus.vocabulary, corpus.tokens, boundaries), books)

    def words(self, tokens):
        return [self.corpus.vocabulary[token] for token in tokens.tolist()]

    def sentences(self, book):
        bounds = self.corpus.boundaries
        return [self.words(self.corpus.tokens[bounds[n] : bounds[n + 1]]) for n in self.of(book)]

    def of(self, *books):
        return np.flatnonzero(np.isin(self.book_of, books))


def normalized(ruslit, folder, arrange):
    """RusLit saved as `arrange` has it, then read as a run reads it; and its files' names."""
    if not (folder / "documents.json").exists():
        books = read_documents("plain", ruslit, [], [], RUSSIAN.encodings, "all")
        for name, lines in arrange({book.name: list(book.paragraphs) for book in books}).items():
            write_lines(folder / "saved" / name, lines)
        Normalize(language="ru", location=Source(folder / "saved")).make(folder)
    names, counts = zip(*read_json(folder / "documents.json"), strict=True)
    corpus = Corpus.from_sentences(
        RUSSIAN.plain(line).split() for line in own_lines(folder / "sentences.txt")
    )
    return Text(corpus, np.repeat(np.arange(len(counts)), counts)), names


def one_file(books):
    return {"all.txt": [line for lines in books.values() for line in lines]}


def wrapped(books):
    """With a blank line after each line."""

    def wrap(paragraph):
        return textwrap.wrap(paragraph, 72, break_on_hyphens=False)

    return {name: [f"{line}\n" for text in lines for line in wrap(text)] for name, lines in books.items()}


def trials(files, layouts, book, others):
    """Yields a name, a text, the books that the prompts come from, and the prompts."""
    chance, sentences = random.Random(book), files.sentences(book)

    def draw(count, pool=sentences, shortest=3, longest=25):
        fitting = [words for words in pool if shortest <= len(words) <= longest]
        return chance.sample(fitting, min(count, len(fitting)))

    def misread(words):
        place = chance.randrange(len(words))
        return [*words[:place], *chance.choice([[], ["вот"], ["вот", words[place]]]), *words[place + 1 :]]

    prompts, everything = draw(150), np.arange(len(files.corpus))
    for name, text in layouts.items():
        yield f"150 prompts, {name}", text, [book], prompts
    yield "150 prompts of 3 to 5 words", files, [book], draw(150, longest=5)
    yield "150 prompts, each with a word misread", files, [book], list(map(misread, prompts))
    yield "10 prompts", files, [book], draw(10)
    early = draw(50, sentences[: len(sentences) // 10])
    yield "50 prompts from the book's first tenth", files, [book], early
    several = [words for one in (book, *others) for words in draw(30, files.sentences(one))]
    yield "30 prompts from each of four books", files, [book, *others], several
    yield "150 prompts, the book twice", files.only(np.append(everything, files.of(book))), [book], prompts
    few = files.only(files.of(book, *others))
    yield "150 prompts, a text of four books", few, [book], prompts
    yield "50 prompts from the first tenth, a text of four books", few, [book], early
    shuffled = files.only(np.random.default_rng(book).permutation(everything))
    yield "150 prompts, all sentences shuffled", shuffled, [book], prompts
    yield "1,000 prompts, the book absent", files.only(np.flatnonzero(files.book_of != book)), [], draw(1000)
    yield "50 prompts from the book's first 100 sentences", files, [book], draw(50, sentences[:100])


def remove(text, prompts):
    """Marks the words that go, and gives the prompts that were found."""
    leaks = find_leaks(text.corpus, HeldOut(prompts), RUSSIAN)
    return leaks.quoting | leaks.in_work, {leaks.prompts[n] for n in leaks.quotations.prompts}


def measure(text, books, prompts):
    begun = time.process_time()
    gone, found = remove(text, prompts)
    seconds = time.process_time() - begun
    source = np.repeat(np.isin(text.book_of, books), np.diff(text.corpus.boundaries))
    left = " ".join(["", *text.words(text.corpus.tokens[source & ~gone]), ""])
    return {
        "found": np.mean([tuple(words) in found for words in prompts]),
        "left": sum(f" {' '.join(words)} " in left for words in prompts),
        "prompts": len(prompts),
        "source": gone[source].mean() if books else 0,
        "innocent": gone[~source].mean(),
        "seconds": seconds,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ruslit", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--books", choices=BOOKS, default="report")
    arguments = parser.parse_args()
    files, names = normalized(arguments.ruslit, arguments.work / "files", dict)
    joined, _ = normalized(arguments.ruslit, arguments.work / "joined", one_file)
    # Each sentence of the one file lies in the book that has the same place among the files.
    places = np.searchsorted(files.corpus.boundaries, joined.corpus.boundaries[:-1], "right") - 1
    joined.book_of = files.book_of[np.minimum(places, len(files.corpus) - 1)]
    narrow, _ = normalized(arguments.ruslit, arguments.work / "wrapped", wrapped)
    layouts = {"373 files": files, "one file": joined, "wrapped at 72 columns": narrow}
    layouts["cut every 72 characters"] = files.cut()
    print("Words:", ", ".join(f"{name} {len(text.corpus.tokens):,}" for name, text in layouts.items()))

    books = [names.index(f"prose/{title}.txt") for title in BOOKS[arguments.books].split(", ")]
    results = defaultdict(list)
    for number, book in enumerate(books):
        others = [books[(number + step) % len(books)] for step in (2, 4, 7)]
        for name, *trial in trials(files, layouts, book, others):
            results[name].append(measure(*trial))
    heading(
        "Trial",
        "Prompts found",
        "Still in the source",
        "Source left out (least)",
        "Other text lost (most)",
        "CPU s",
    )
    for name, runs in results.items():
        found, left, prompts, source, innocent, seconds = np.array([list(run.values()) for run in runs]).T
        row(
            name,
            f"{100 * found.mean():.1f} %",
            f"{left.sum():.0f} of {prompts.sum():,.0f}",
            f"{100 * source.mean():.1f} % ({100 * source.min():.1f})",
            f"{100 * innocent.mean():.3f} % ({100 * innocent.max():.3f})",
            f"{seconds.mean():.1f}",
        )


if __name__ == "__main__":
    main()
