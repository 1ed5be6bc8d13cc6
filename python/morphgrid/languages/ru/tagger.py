"""Word classes, gender, number and case from Slovnet's convolutional tagger, as Natasha ships it."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
from navec import Navec
from slovnet import Morph

from morphgrid.grouping import grouped
from morphgrid.languages.base import Tag
from morphgrid.languages.ru.tagset import parse

_EMBEDDING = "natasha/data/emb/navec_news_v1_1B_250K_300d_100q.tar"
_MODEL = "natasha/data/model/slovnet_morph_news_v1.tar"
_BATCH_WORDS = 2048


def tag(sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
    """Tag lower-case words without punctuation, with the tags of Universal Dependencies."""
    # The network's first layer sees padding, so only sentences of one length share a batch.
    by_length = grouped(dict.fromkeys(tuple(sentence) for sentence in sentences if sentence), len)
    tagged: dict[tuple[str, ...], list[Tag]] = {(): []}
    for length, group in by_length.items():
        size = max(1, _BATCH_WORDS // length)
        for start in range(0, len(group), size):
            batch = group[start : start + size]
            tagged.update(zip(batch, _tag_batch(batch), strict=True))
    return [list(tagged[tuple(sentence)]) for sentence in sentences]


def _tag_batch(batch: list[tuple[str, ...]]) -> list[list[Tag]]:
    network, tags = _load()
    words, shapes = np.array([network.encoder.item(sentence) for sentence in batch]).swapaxes(0, 1)
    scores = network.model(words, shapes, np.zeros(words.shape, dtype=bool))
    return [[tags[best] for best in row] for row in scores.argmax(-1).tolist()]


@cache
def _load() -> tuple[Any, list[Tag]]:
    # Importing natasha would import pymorphy2, which is unmaintained; only its data files are needed.
    locate = distribution("natasha").locate_file
    network = Morph.load(str(locate(_MODEL))).navec(Navec.load(str(locate(_EMBEDDING)))).infer
    return network, list(map(parse, network.decoder.tags_vocab.items))
