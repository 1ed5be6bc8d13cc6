import gzip
import lzma
from itertools import pairwise
from random import Random

import pytest

from morphgrid import files
from morphgrid.errors import UserError
from morphgrid.ngram.corpus import Corpus, read_corpus, read_sentences, read_vocabulary


def sentences(corpus):
    return [[corpus.vocabulary[t] for t in corpus.tokens[a:b]] for a, b in pairwise(corpus.boundaries)]


@pytest.mark.parametrize(("name", "pack"), [("t", bytes), ("t.gz", gzip.compress), ("t.xz", lzma.compress)])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_spacing_encoding_and_compression_do_not_change_a_text(tmp_path, name, pack, encoding):
    (tmp_path / name).write_bytes(pack(" хлеб \t sąd\r\n\r\n  \nи\u00a0хлеб".encode(encoding)))
    assert sentences(read_corpus(tmp_path / name)) == [["хлеб", "sąd"], ["и", "хлеб"]]


def test_a_long_file_is_read_as_its_sentences(tmp_path):
    text = [[f"а{i % 1000}", f"б{i // 7}"][: 1 + i % 2] for i in range(70_000)]
    (tmp_path / "t").write_text("\n".join(map(" ".join, text)), encoding="utf-8")
    corpus = read_corpus(tmp_path / "t")
    assert sentences(corpus) == text
    assert corpus.vocabulary == Corpus.from_sentences(text).vocabulary


@pytest.mark.parametrize("seed", range(10))
def test_reading_in_blocks_gives_the_sentences_of_reading_by_lines(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(files, "_BLOCK", 5 + 7 * seed)
    pieces = [
        "да",
        "x",
        " ",
        " ",
        "\t",
        "\n",
        "\n",
        "\r\n",
        "\r",
        "\u00a0",
        "\u2028",
        "\x1c",
        "\ufeff",
        "<s>",
        "</s>",
    ]
    (tmp_path / "t").write_bytes(
        "".join(["хлеб и соль\n" * 50, *Random(seed).choices(pieces, k=400)]).encode()
    )
    assert sentences(read_corpus(tmp_path / "t")) == list(map(str.split, read_sentences(tmp_path / "t")))


def test_a_line_past_the_limit_is_refused_with_its_number(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 10)
    monkeypatch.setattr(files, "LONGEST_LINE", 30)
    (tmp_path / "t").write_text("а б\n" * 20 + "в " * 16 + "\nг\n", encoding="utf-8")
    with pytest.raises(UserError, match="t:21: a line may have at most 30"):
        read_corpus(tmp_path / "t")


def test_a_saved_corpus_comes_back_with_its_empty_sentences(tmp_path):
    text = [[], ["а", "<s>"], [], ["а"], []]
    Corpus.from_sentences(text).save(tmp_path / "corpus")
    assert sentences(Corpus.load(tmp_path / "corpus")) == text


@pytest.mark.parametrize("start", [(), ("<w>",), ("x", "y")])
def test_respelling_replaces_each_token_by_its_pieces(make_text, start):
    text = [[], *make_text(1), [], []]
    corpus = Corpus.from_sentences(text)
    pieces = {word: [] if word == "с3" else list(word) for word in corpus.vocabulary}
    expected = [[*start, *(piece for word in words for piece in pieces[word])] for words in text]
    assert sentences(corpus.respell(list(pieces.values()), start)) == expected


def test_a_vocabulary_with_a_second_column_is_refused(tmp_path):
    (tmp_path / "v").write_text("а\n\nб 12\n", encoding="utf-8")
    with pytest.raises(UserError, match="v:3: a vocabulary has one token a line"):
        read_vocabulary(tmp_path / "v")
