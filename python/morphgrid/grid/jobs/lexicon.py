"""Stage 2: pronunciations."""

from pathlib import Path

from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_json, read_table, write_lines
from morphgrid.languages import load_language
from morphgrid.lexicons.aligned import write_aligned
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.lexicons.spellings import count_spellings
from morphgrid.units import lexicon
from morphgrid.units.lang import write_lang
from morphgrid.units.marks import EDGE
from morphgrid.units.phone_set import NOISE, PhoneSet


def phones(out: Path, language: str, kind: str, path: Path | None) -> list[str]:
    tongue = load_language(language)
    if path is None:
        groups = tongue.phones() if kind == "phonemic" else [[letter] for letter in tongue.alphabet]
        Pronouncer.create(out, kind, language, groups)
        return []

    from morphgrid.lexicons.letter_alignment import align_lexicon
    from morphgrid.lexicons.supplied import read_lexicon

    supplied, left_out = read_lexicon(path, tongue)
    names = sorted({phone for variants in supplied.values() for variant in variants for phone in variant})
    Pronouncer.create(out, kind, language, [[name] for name in [*names, NOISE]])
    write_aligned(out / "supplied.tsv", align_lexicon(supplied))
    write_lines(out / "left_out.txt", left_out)
    return [f"{len(supplied):,} words, {len(names)} phones; {len(left_out):,} other entries (left_out.txt)"]


def training_lang(out: Path, phones: Path, data: Path) -> list[str]:
    """The transcripts' words alone, so that new LM text never retrains an acoustic model."""
    pronouncer = Pronouncer(phones)
    dictionary = list(own_lines(data / "train/spellings"))
    transcripts = read_table(data / "train/text.spelled").values()
    counts, spellings = count_spellings([*transcripts, dictionary], pronouncer.language)
    entries = dict(pronouncer.pronounce(sorted(counts), spellings))
    missing = sorted(counts.keys() - entries.keys())
    if 2 * len(missing) > len(counts):
        raise UserError(
            f"The lexicon lacks most words of the training transcripts: {', '.join(missing[:5])}, ..."
        )
    paths = [
        lexicon.Path(word, (EDGE, EDGE), variant.phones, variant.probability / variants[0].probability)
        for word, variants in entries.items()
        for variant in variants
    ]
    if missing:
        paths.append(lexicon.Path("<unk>", (EDGE, EDGE), (NOISE,), 1.0))
    symbols = list(dict.fromkeys(path.symbol for path in paths))
    write_lang(out, PhoneSet(pronouncer.phones), symbols, paths, aligning=True)
    return _missing(out, missing, "train as noise")


def of_text(out: Path, phones: Path, text: Path) -> list[str]:
    words = list(read_table(text / "words.txt"))
    entries = dict(Pronouncer(phones).pronounce(words, read_json(text / "spellings.json")))
    write_aligned(out / "lexicon.tsv", entries.items())
    return _missing(out, [word for word in words if word not in entries], "add no units")


def _missing(out: Path, words: list[str], fate: str) -> list[str]:
    if not words:
        return []
    write_lines(out / "missing.txt", words)
    return [f"{len(words):,} words have no pronunciation and {fate} (missing.txt)"]
