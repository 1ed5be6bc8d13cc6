import random

from morphgrid.languages.base import Tag
from morphgrid.languages.ru.tagger import tag

WORDS = ["она", "живет", "в", "большом", "городе"]


def test_an_adjective_agrees_with_its_noun():
    assert tag([WORDS])[0][2:] == [
        Tag("ADP"),
        Tag("ADJ", "Masc", "Sing", "Loc"),
        Tag("NOUN", "Masc", "Sing", "Loc"),
    ]


def test_tags_do_not_depend_on_the_other_sentences():
    rng = random.Random(0)
    sentences = [rng.choices([*WORDS, "стали", "печь", "куздра"], k=rng.randrange(8)) for _ in range(200)]
    assert tag(sentences) == [tag([sentence])[0] for sentence in sentences]


def test_every_word_gets_a_tag_whatever_the_length():
    assert tag([]) == []
    assert [len(tags) for tags in tag([[], WORDS * 1000, ["да"]])] == [0, 5000, 1]
