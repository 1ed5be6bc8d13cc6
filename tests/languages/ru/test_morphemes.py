import random
import re
from itertools import islice

import pytest

from morphgrid.languages.ru import Russian
from morphgrid.languages.ru.dictionary import word_forms
from morphgrid.languages.ru.morphemes import morphemes

MARKED = {"prefix": "{}-", "stem": "{}", "ending": "|{}"}


@pytest.mark.parametrize(
    "marked",
    [
        *("отц|а", "отец", "конь", "музе|й", "стать|ю", "люд|ьми", "больш|ой", "пят|и"),
        *("чита|ла", "чита|лась", "нес|ся", "ид|ти", "кружащ|егося"),
        *("при-ходи|ли", "при-ня|ть", "по-на-еха|ли", "раз-ыгра|ли", "подъ-езд|а", "не-правд|а"),
        *("разо-бра|л", "раз-бер|у", "ото-бь|ю", "по-дума|л"),
        *("стол", "слав|а", "пол|е", "почт|а", "стоя|л"),
        *("кофе", "когда", "его", "под"),
        *("куздр|ами", "бокренк|ом"),
    ],
)
def test_split(marked):
    morphs = morphemes(re.sub("[-|]", "", marked))
    assert "".join(MARKED[morph.kind].format(morph.text) for morph in morphs) == marked


def test_any_word_is_prefixes_one_stem_and_at_most_one_ending():
    rng = random.Random(0)
    words = [Russian().plain(word) for word in islice(word_forms(), 0, 100_000, 100)]
    words += [rng.choice(("", "по", "не", "наи")) + word[rng.randrange(len(word)) :] for word in words]
    words += ["".join(rng.choices(Russian.alphabet, k=rng.randint(1, 12))) for _ in range(1000)]
    for word, morphs in zip(words, map(morphemes, words), strict=True):
        assert "".join(morph.text for morph in morphs) == word
        assert all(morph.text for morph in morphs)
        assert re.fullmatch("p*se?", "".join(morph.kind[0] for morph in morphs))


@pytest.mark.full
def test_the_dictionary_lists_three_million_distinct_spellings():
    forms = list(word_forms())
    distinct = set(forms)
    assert len(forms) == len(distinct) > 3_000_000
    assert {"ещё", "отца", "нибудь"} <= distinct
    assert set("".join(forms)) == set(Russian.alphabet + "ё")


def test_a_word_is_real_if_the_dictionary_lists_it_and_not_if_it_can_be_guessed():
    russian = Russian()
    assert all(map(russian.is_word, ["еще", *islice(russian.word_forms(), 0, 20_000, 50)]))
    assert russian.analyses("бокренка") and not russian.is_word("бокренка")
