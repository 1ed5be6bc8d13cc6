from types import SimpleNamespace

import numpy as np
import pytest
import torch
from transformers.modeling_outputs import BaseModelOutput

from morphgrid.scoring.written import bare_words
from morphgrid.whisper.search import recognise
from morphgrid.whisper.windows import Window


def test_a_beam_of_one_is_the_greedy_search_of_transformers(exact, sentences):
    encoder, decoder, theirs = exact
    recordings = [encoder.windows(samples) for samples, _ in sentences[:2]]
    for (window,), (ours,) in zip(recordings, recognise(decoder, recordings, 1), strict=True):
        heard = BaseModelOutput(torch.from_numpy(window.rows).float()[None])
        (tokens,) = theirs.generate(encoder_outputs=heard, language="ru", task="transcribe", num_beams=1)
        assert ours.text == decoder.tokenizer.decode(tokens.tolist()).strip()


def test_a_recording_over_thirty_seconds_is_heard_to_its_end(exact, sentences):
    encoder, decoder, _ = exact
    (first, _), (last, _) = sentences[:2]
    pause = np.zeros(31 * 16000 - len(first) - len(last), np.float32)
    recordings = [encoder.windows(own) for own in (first, np.concatenate([first, pause, last]), last)]
    start, whole, end = ([bare_words(one.text) for one in own] for own in recognise(decoder, recordings, 3))
    assert len(recordings[1]) == 2
    assert (whole[0][0], whole[0][-1]) == (start[0][0], end[0][-1])
    assert len(set(map(tuple, whole))) == 3


class Scripted:
    """A decoder of words. `script` gives the probability of each next word, of which "" is the end."""

    opening, longest = [0], 100
    generation = SimpleNamespace(suppress_tokens=None, begin_suppress_tokens=None)

    def __init__(self, words, script):
        self._words, self._script, self._nodes = [*words.split(), ""], script, []
        self.end = len(self._words) - 1
        self.tokenizer = SimpleNamespace(decode=lambda tokens: "".join(f" {self._words[n]}" for n in tokens))

    def audio_memory(self, window):
        return []

    def states(self, trees):
        (tree,) = trees
        self._nodes[tree.mask.shape[1] - len(tree.tokens) :] = tree.tokens
        return [[self._words[self._nodes[node]] for node in row.nonzero()][1:] for row in tree.mask]

    def logits(self, rows):
        known = (self._script(" ".join(row)) for row in rows)
        return torch.tensor([[own.get(word, 1e-9) for word in self._words] for own in known]).log()

    def best(self, beam=3, seconds=5):
        return [one.text for one in recognise(self, [[Window(None, seconds)]], beam)[0]]


PHRASE = "длинное предложение повторяется"


def looping(said, ending):
    words = PHRASE.split()
    at = len(said.split()) % 3
    return {words[at]: 0.999} if at or not said else {words[0]: 1 - ending, "": ending}


@pytest.mark.parametrize(("beam", "seconds"), [(1, 5), (3, 5), (3, 1000)])
def test_a_runaway_is_stopped_before_it_has_been_said_twice(beam, seconds):
    best = Scripted(PHRASE, lambda said: looping(said, 0.2)).best(beam, seconds)[0]
    assert best.startswith(PHRASE)
    assert len(best) < 2 * len(PHRASE)


def test_a_sentence_may_be_repeated_as_often_as_there_is_time_for():
    decoder = Scripted(PHRASE, lambda said: looping(said, 0.99 if len(said.split()) == 18 else 0.01))
    assert decoder.best(seconds=15)[0] == " ".join([PHRASE] * 6)
    assert decoder.best(seconds=3)[0].count(PHRASE) == 1


def test_a_cheap_repetition_does_not_beat_the_sentence_that_ended():
    def script(said):
        return looping(said, 0.6 if said == PHRASE else 0.9 if len(said.split()) == 9 else 0.01)

    assert Scripted(PHRASE, script).best() == [PHRASE]


def test_an_easy_beginning_does_not_beat_the_whole():
    hard = {"б": 0.4, "в": 0.3, "г": 0.2}
    steps = [{"а": 1}, {"а": 1}, {"а": 1}, {"б": 0.7, "": 0.3}, hard, hard, hard, {"": 1}]
    best = Scripted("а б в г", lambda said: steps[min(len(said.split()), 7)]).best()
    assert best[0] == "а а а б б б б"


def test_capitals_and_punctuation_do_not_fill_the_beam():
    steps = [{"да": 0.4, "Да": 0.3, "да,": 0.2, "два": 0.1}, {"раза": 1}, {"и": 0.55, "или": 0.45}, {"": 1}]
    best = Scripted("да Да да, два раза и или", lambda said: steps[min(len(said.split()), 3)]).best(4)
    assert best == ["да раза и", "да раза или", "два раза и", "два раза или"]
