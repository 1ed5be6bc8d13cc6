import random
from itertools import permutations, product

import pytest

from morphgrid.grammar.parser import LONGEST_STRETCH, Parser
from morphgrid.languages.base import Entry
from morphgrid.languages.pl import grammar as polish
from morphgrid.languages.ru import grammar as russian


def linked_words(language, text):
    words = text.split()
    return " ".join(
        w for w, linked in zip(words, Parser(language.entries).linked(words), strict=True) if linked
    )


@pytest.mark.parametrize(
    ("language", "text"), [(polish, "babcia ma białego kota"), (russian, "бабушка имеет белого кота")]
)
def test_the_papers_sentence_is_linked_in_any_order(language, text):
    parser = Parser(language.entries)
    assert {parser.linked_share(words) for words in permutations(text.split())} == {1.0}


@pytest.mark.parametrize(
    ("language", "text", "linked"),
    [
        (polish, "białego kot", ""),
        (polish, "babcia ma białego kot", "babcia ma kot"),
        (polish, "biały kot", "biały kot"),
        (polish, "biała dom", ""),
        (polish, "widziałem go", "widziałem go"),
        (polish, "idzie od", ""),
        (polish, "babcia dziewczyna śpi", "dziewczyna śpi"),
        (polish, "xqzw śpi", ""),
        (russian, "белого кот", ""),
        (russian, "бабушка имеет белого кот", "бабушка имеет"),
        (russian, "белого дом", ""),
        (russian, "белые дома", "белые дома"),
        (russian, "в густом лесу", "густом лесу"),
        (russian, "черный кот", "черный кот"),
        (russian, "круглый сирота", "круглый сирота"),
        (russian, "она спит", "она спит"),
        (russian, "кот при", ""),
    ],
)
def test_only_words_that_fit_are_linked(language, text, linked):
    assert linked_words(language, text) == linked


def test_the_share_counts_letters():
    parser = Parser(polish.entries)
    assert parser.linked_share(["biały", "kot", "i"]) == 8 / 9
    assert parser.linked_share([]) == 0


def test_no_link_joins_two_stretches_of_a_long_sentence():
    parser = Parser(polish.entries)
    assert sum(parser.linked(["biały", *["i"] * (LONGEST_STRETCH - 2), "kot"])) == 2
    assert sum(parser.linked(["biały", *["i"] * (LONGEST_STRETCH - 1), "kot"])) == 0


def every_linked_set(words, lexicon):
    for chosen in product(*(lexicon[word] for word in words)):
        heads = [
            [None]
            + [
                j
                for j, head in enumerate(chosen)
                if (entry.kind, head.kind) == ("noun", "verb")
                or ((entry.kind, head.kind) == ("adjective", "noun") and entry[1:] == head[1:])
            ]
            for entry in chosen
        ]
        for analysis in product(*heads):
            links = [(i, head) for i, head in enumerate(analysis) if head is not None]
            slots = [(head, chosen[i].case) for i, head in links if chosen[i].kind == "noun"]
            if len(slots) == len(set(slots)):
                yield frozenset(place for link in links for place in link)


def test_the_analysis_is_the_best_of_all_with_one_reading_a_word():
    rng = random.Random(0)
    nominal = [Entry(*values) for values in product(("noun", "adjective"), ("nom", "acc"), ("sg", "pl"))]
    for _ in range(700):
        pool = nominal + [Entry("verb")] * rng.randint(0, 4)
        lexicon = {
            letter * rng.randint(1, 5): set(rng.sample(pool, rng.randint(1, 3))) for letter in "abcdefg"
        }
        words = rng.choices(list(lexicon), k=rng.randint(1, 7))
        letters = {found: sum(len(words[i]) for i in found) for found in every_linked_set(words, lexicon)}
        linked = Parser(lexicon.get).linked(words)
        assert letters[frozenset(i for i in range(len(words)) if linked[i])] == max(letters.values())
