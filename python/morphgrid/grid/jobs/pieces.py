"""Stage 5: training a segmenter, and cutting the vocabulary with it."""

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

from morphgrid.files import read_lines, read_table
from morphgrid.languages.garbled import read_paragraphs
from morphgrid.lexicons.aligned import read_aligned
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.units.cutting import cut_vocabulary
from morphgrid.units.morph_dictionary import read_morph_dictionary
from morphgrid.units.segmenters import Segmenter
from morphgrid.units.settings import Cutting


def cut(
    out: Path,
    phones: Path,
    text: Path,
    lexicon: Path,
    dictionary: Path | None,
    words: Path | None,
    morphs: Path | None,
    **settings: Any,
) -> list[str]:
    pronouncer, left_out = Pronouncer(phones), Counter[str]()
    language = pronouncer.language
    counts = {word: int(count) for word, (count,) in read_table(text / "words.txt").items()}
    given, passed_over = read_morph_dictionary(morphs, language) if morphs else ({}, 0)
    segmenter = Segmenter.train(out / "segmenter", language, Cutting(**settings), counts, given)
    listed = set[str]()
    for line in read_paragraphs(read_lines(words, language.encodings) if words else (), language, words):
        listed.update(map(language.plain, chain(*line.sentences)))
        left_out.update(line.left_out)
    further = chain(
        pronouncer.pronounce(sorted(listed)), read_aligned(dictionary / "lexicon.tsv") if dictionary else ()
    )
    cut_vocabulary(out, segmenter, counts, dict(read_aligned(lexicon / "lexicon.tsv")), further)
    left_out["heading, or hyphenated or repeated entry, of the morphological dictionary"] = passed_over
    return [f"left out: {cause} {count:,}" for cause, count in left_out.items() if count]
