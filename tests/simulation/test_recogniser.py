import random

import numpy as np
import pytest

from morphgrid.errors import UserError
from morphgrid.rescoring import expand, search
from morphgrid.simulation.recogniser import LetterRecogniser

CA, CC, SPACING = 3.0, 1.25, 2
LEXICON = ["", "babcia ", "ma ", "białego ", "kota ", "kot "]


class Bigram:
    start = 0

    def __init__(self, size, seed):
        self.costs = np.random.default_rng(seed).uniform(0, 4, (size, size))

    def advance(self, states, tokens):
        return self.costs[states, tokens], tokens

    def finish(self, states):
        return self.costs[states, 0]


def nbest(recogniser, letters, n, model=None, word_cost=CC):
    """Each sentence's best word sequences with their costs f."""
    lattices = recogniser.lattices(letters)
    if model is not None:
        lattices = expand.rescore(lattices, model, 1.0, 1000, 100)

    def cost(entry):
        words = sum(" " in recogniser.spellings[token] for token in entry.tokens)
        return entry.acoustic + entry.graph + word_cost * words

    lists = search.nbest(lattices, recogniser.spellings, n, 1.0, word_cost)
    return {name: [(entry.words, cost(entry)) for entry in entries] for name, entries in lists.items()}


def every_path(heard, spellings, exact, bounded=False):
    """Tokens and unrecognised letters."""
    if exact or not heard:
        yield (), len(heard)
    if heard and not exact:
        yield from ((tokens, errors + 1) for tokens, errors in every_path(heard[1:], spellings, exact))
    for token, spelling in enumerate(spellings):
        letters = spelling.strip()
        if spelling and len(letters) <= len(heard) and (letters or not bounded):
            wrong = [i for i, letter in enumerate(letters) if letter != heard[i]]
            if all(not exact and place >= SPACING * k for k, place in enumerate(wrong)):
                for tokens, errors in every_path(heard[len(letters) :], spellings, exact, not letters):
                    yield (token, *tokens), errors + len(wrong)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("templates", [["{} "], ["{}", "{} "], ["{}", " {}"], ["{}"]])
def test_the_lists_are_those_of_trying_every_path(exact, with_model, templates, monkeypatch):
    monkeypatch.setattr("morphgrid.simulation.recogniser.LETTERS_PER_ERROR", SPACING)
    for seed in range(5):
        rng = random.Random(seed)
        pieces = ["".join(rng.choices("abł", k=rng.randint(1, 4))) for _ in range(4)]
        spellings = ["", *(rng.choice(templates).format(piece) for piece in [*pieces, pieces[0]])]
        spellings += [" "] * (templates == ["{}"])
        model = Bigram(len(spellings), seed) if with_model else None
        letters = {f"s{size}": "".join(rng.choices("aabbłz", k=size)) for size in (4, 0, 1, 3)}
        lists = nbest(LetterRecogniser(spellings, CA, exact), letters, 8, model)
        for name, heard in letters.items():
            best = {}
            for tokens, errors in every_path(heard, spellings, exact):
                text = "".join(spellings[token] for token in tokens)
                cost = CA * errors + CC * text.count(" ")
                cost += model.costs[[0, *tokens], [*tokens, 0]].sum() if model else 0
                best[tuple(text.split())] = min(cost, best.get(tuple(text.split()), np.inf))
            costs = [cost for _, cost in lists[name]]
            assert costs == pytest.approx(sorted(best.values())[:8], abs=1e-4)
            assert costs == pytest.approx([best[words] for words, _ in lists[name]], abs=1e-4)


def test_a_damaged_word_is_recovered_where_the_papers_search_stops():
    letters = {"s": "babciamabjałegokota"}
    found = nbest(LetterRecogniser(LEXICON, CA), letters, 1)
    assert found == {"s": [(("babcia", "ma", "białego", "kota"), CA + 4 * CC)]}
    found = nbest(LetterRecogniser(LEXICON, CA, exact=True), letters, 1)
    assert found == {"s": [(("babcia", "ma"), 11 * CA + 2 * CC)]}


@pytest.mark.parametrize("exact", [False, True])
def test_a_stem_starts_a_word_unless_a_prefix_precedes_it(exact):
    own = ["", " при", " ход", "ит", " дом"]
    recogniser = LetterRecogniser(own + [text.lstrip() for text in own], CA, exact, prefixes=[1])
    found = nbest(recogniser, {"s": "домприходитдом", "t": "ходдомж"}, 1)
    assert found == {"s": [(("дом", "приходит", "дом"), 3 * CC)], "t": [(("ход", "дом"), 2 * CC + CA)]}
    with pytest.raises(ValueError, match="second spelling"):
        LetterRecogniser(own, CA, prefixes=[1])


def test_every_sentence_of_many_gets_its_own_words():
    rng = random.Random(0)
    texts = {f"s{i}": tuple(rng.choices(["babcia", "ma", "kota"], k=3)) for i in range(120)}
    lists = nbest(
        LetterRecogniser(LEXICON, 8), {name: "".join(words) for name, words in texts.items()}, 1, None, 10
    )
    assert {name: entries[0][0] for name, entries in lists.items()} == texts


def test_mistakes_are_named():
    with pytest.raises(UserError, match="white space"):
        LetterRecogniser(LEXICON, CA).lattices({"s": "ma kota"})
    with pytest.raises(UserError, match="positive"):
        LetterRecogniser(LEXICON, 0)
    with pytest.raises(ValueError, match="epsilon"):
        LetterRecogniser(LEXICON[1:], CA)
