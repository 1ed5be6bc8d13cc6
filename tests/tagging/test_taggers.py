import random
from itertools import pairwise, product

import numpy as np
import pytest

from morphgrid.corpora.records import TaggedSentence
from morphgrid.errors import UserError
from morphgrid.languages import load_language
from morphgrid.languages.base import Tag
from morphgrid.tagging.crf import viterbi
from morphgrid.tagging.evaluation import accuracy
from morphgrid.tagging.hmm import Hmm, contextual_model
from morphgrid.tagging.lexical import lexical_model
from morphgrid.tagging.lexicon import Lexicon
from morphgrid.tagging.names import SMOOTHINGS
from morphgrid.tagging.taggers import load_tagger, train_tagger

POLISH = load_language("pl")


def sentence(text):
    segments, tags = zip(*(pair.split("/") for pair in text.split()), strict=True)
    return TaggedSentence(list(segments), list(tags), text)


CORPUS = [
    sentence(pattern.format(noun))
    for noun in ("dom", "las", "stół", "most", "sklep", "zamek")
    for pattern in ("{}/subst:sg:nom:m3 stoi/fin:sg:ter:imperf", "widzę/fin:sg:pri:imperf {}/subst:sg:acc:m3")
]


def random_corpus(rng):
    tags = ["qub", "conj", "subst:sg:nom:f", "subst:sg:gen:f"]
    words = [f"q{number}" for number in range(60)]
    weights = [1 / rank for rank in range(1, 61)]
    return [
        TaggedSentence(rng.choices(words, weights, k=n), rng.choices(tags, [5, 1, 3, 2], k=n), "")
        for n in rng.choices(range(1, 8), k=60)
    ]


@pytest.fixture(params=["crf", "hmm"])
def tagger(request, tmp_path):
    train_tagger(request.param, CORPUS, POLISH, tmp_path)
    return load_tagger(tmp_path, POLISH)


@pytest.mark.parametrize("noun", ["dom", "młyn", "qwx"])
def test_context_settles_the_case_of_seen_unseen_and_unlisted_words(tagger, noun):
    subject, _, target = tagger.tag([[noun, "stoi"], [], ["widzę", noun]])
    assert subject == ["subst:sg:nom:m3", "fin:sg:ter:imperf"]
    assert target == ["fin:sg:pri:imperf", "subst:sg:acc:m3"]


def test_tags_do_not_depend_on_the_other_sentences(tagger):
    rng = random.Random(0)
    sentences = [rng.choices(["dom", "widzę", "w", "białej", "qwx", "5"], k=n % 7) for n in range(40)]
    assert tagger.tag(sentences) == [tagger.tag([one])[0] for one in sentences]
    assert [len(tags) for tags in tagger.tag(sentences)] == [len(one) for one in sentences]


@pytest.mark.parametrize("kind", ["crf", "hmm"])
def test_training_twice_gives_the_same_files(kind, tmp_path):
    files = []
    for folder in (tmp_path / "a", tmp_path / "b"):
        train_tagger(kind, CORPUS, POLISH, folder)
        files.append({p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()})
    assert files[0] == files[1]
    with pytest.raises(UserError, match="tags the language 'pl'"):
        load_tagger(tmp_path / "a", load_language("ru"))


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_every_tags_lexical_probabilities_sum_to_one(smoothing):
    for corpus in (CORPUS, CORPUS[:1], random_corpus(random.Random(0))):
        lexicon = Lexicon.count(corpus, POLISH)
        for probability in lexical_model(lexicon, smoothing).values():
            assert sum(map(probability, [*lexicon.counts, "unknown"])) == pytest.approx(1)
            assert probability("unknown") > 0


def test_additive_smoothing_is_lidstones_law():
    model = lexical_model(Lexicon.count(CORPUS, POLISH), "additive")[Tag("subst", "m3", "sg", "nom")]
    assert [model("dom"), model("stoi")] == pytest.approx([1.5 / 10.5, 0.5 / 10.5])


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_the_hmm_finds_the_likeliest_of_all_paths(smoothing):
    rng = random.Random(1)
    corpus = random_corpus(rng)
    lexicon, model = Lexicon.count(corpus, POLISH), contextual_model(corpus, POLISH, smoothing)
    hmm, lexical = Hmm(lexicon, smoothing, model), lexical_model(lexicon, smoothing)
    for length in (1, 2, 3, 4, 5) * 3:
        words = rng.choices(list(lexicon.counts)[:10], k=length)
        paths = list(product(*map(lexicon.seen, words)))
        contextual = model.score([list(map(":".join, path)) for path in paths])
        scores = {
            path: row.sum() + sum(np.log10(lexical[t](w)) for t, w in zip(path, words, strict=True))
            for path, row in zip(paths, contextual, strict=True)
        }
        assert scores[tuple(hmm.decode([words])[0])] == pytest.approx(max(scores.values()))


def test_the_crf_finds_the_best_of_all_paths():
    rng = np.random.default_rng(0)
    scores, transitions = rng.normal(size=(15, 3)), rng.normal(size=(3, 3))
    starts, lengths = np.array([0, 1, 6, 10]), np.array([1, 4, 3, 5])
    found = viterbi(scores, transitions, starts, lengths)
    for start, length in zip(starts, lengths, strict=True):
        totals = {
            path: scores[start + np.arange(length), path].sum() + sum(transitions[p] for p in pairwise(path))
            for path in product(range(3), repeat=length)
        }
        assert tuple(found[start : start + length]) == max(totals, key=totals.get)


def test_a_wrong_case_costs_only_the_accuracy_with_categories():
    predicted = [[Tag("subst", "m3", "sg", "acc"), Tag("fin", number="sg")], [Tag("qub"), Tag("qub")]]
    score = accuracy(CORPUS[:2], predicted, POLISH, {"dom"})
    assert score == ((4, 50, 25), (2, 50, 0), (2, 50, 50))


@pytest.mark.full
def test_the_crf_is_accurate_on_the_polish_treebanks(shared, tmp_path):
    import tarfile
    from collections import Counter

    from morphgrid.corpora.formats import read_tagged

    with tarfile.open(shared / "data/ud.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    train, test = (
        list(read_tagged("conllu", tmp_path, [f"**/pl_*-{part}.conllu"], [], POLISH, left_out=Counter()))
        for part in ("dev", "test")
    )
    train_tagger("crf", train, POLISH, tmp_path / "crf")
    tagged = load_tagger(tmp_path / "crf", POLISH).parsed([one.segments for one in test])
    score = accuracy(test, tagged, POLISH, ()).all
    assert score.pos >= 94
    assert score.gnc >= 80
