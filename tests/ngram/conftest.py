import numpy as np
import pytest


@pytest.fixture(scope="session")
def make_text():
    """Seeded sentences of `size` tokens with Zipf's frequencies, each often tied to the one before."""

    def make(seed, size=30, sentences=150):
        random = np.random.default_rng(seed)
        text = []
        for _ in range(sentences):
            ids = [0]
            for _ in range(random.integers(1, 13)):
                free = int((size + 1) ** random.random()) - 1
                ids.append(free if random.random() < 0.5 else (ids[-1] * 7 + 1) % size)
            text.append([f"с{i}" for i in ids[1:]])
        return text

    return make


@pytest.fixture(scope="session")
def probability():
    """p(token | history) in a model, where the history follows no sentence start."""

    def look_up(model, *tokens):
        state = np.zeros(1, np.int64)
        for token in tokens:
            logprob, state = model.advance(state, np.array([model.vocabulary.index(token)]))
        return 10 ** logprob[0]

    return look_up


@pytest.fixture(scope="session")
def assert_sums_to_one():
    """Adds up every token's probability after every history (a sample of them in a large model)."""

    def check(model, tolerance=1e-5):
        size = len(model.vocabulary)
        histories = np.arange(model.levels[-1].start)
        histories = histories[:: 1 + len(histories) * size // 60_000]
        logprobs, _ = model.advance(np.repeat(histories, size), np.tile(np.arange(size), len(histories)))
        table = logprobs.reshape(-1, size)
        np.testing.assert_allclose((10**table).sum(axis=1), 1, atol=tolerance)
        assert np.delete(table, model.vocabulary.index("<s>"), axis=1).min() > -50

    return check
