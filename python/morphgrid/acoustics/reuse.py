"""Whether a model of another experiment may be used on this one's speech."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from morphgrid import kaldi
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.files import own_lines, read_table
from morphgrid.units.phone_set import PhoneSet

KIND = "kind"
"""The file in which a model other than a GMM names its kind."""
COPIED = "reused"
"""The file that marks a model as copied from another experiment."""


def kind_of(model: Path) -> str | None:
    """Return the kind of the model in a folder, or None for a GMM."""
    return next(own_lines(model / KIND)) if (model / KIND).is_file() else None


def sample_suffix(hours: float | None) -> str:
    """Return the suffix, such as -0_5h, that names a sample of the training speech and its models."""
    return f"-{hours:.10g}h".replace(".", "_") if hours else ""


def suffix_of(model: Path) -> str:
    """Return the suffix of the sample, if any, that a model in an experiment's folder was trained on."""
    suffixes = (path.name.removeprefix("train") for path in model.parent.parent.glob("samples/train-*"))
    return next((name for name in suffixes if f"{name}-" in f"{model.name}-"), "")


def training_text(model: Path) -> Path:
    """Return the transcripts that a model in an experiment's folder was trained on."""
    return model.parent.parent / "data/train/text" if kind_of(model) else training_features(model) / "text"


def training_features(model: Path) -> Path:
    """Return the folder of the features that a model in an experiment's folder was trained on."""
    return model.parent.parent / f"features/train{suffix_of(model)}"


def mismatches(
    model: Path, features: Iterable[str] | None, phones: Sequence[Sequence[str]] | None, speech: Transcripts
) -> Iterator[str]:
    """Yield every reason why the model cannot be reused here.

    `features` holds the lines of this experiment's mfcc.conf. If it is None, the features are not compared.
    """
    if (model / COPIED).exists():
        yield f"{model} is itself reused, so its training speech is unknown. Give the model that it copies."
        return
    config, text = training_features(model) / "mfcc.conf", training_text(model)
    its_phones, uses_features = model / "phones.txt", not kind_of(model) or kaldi.is_adapted(model)
    needed = [model / "final.mdl", *[its_phones, config] * uses_features, text]
    if absent := [path for path in needed if not path.is_file()]:
        yield f"{absent[0]} is missing. Give a model in its experiment's folder, such as exp/demo/am/tri2."
        return
    its_options = _options(own_lines(config)) if uses_features else None
    if its_options is not None and features is not None and its_options != (ours := _options(features)):
        differing = " ".join(sorted(its_options - ours)) or "those of its own corpus"
        yield f"{model} has other features: {differing}. Set `features` to match."
    if phones and its_phones.exists():
        symbols = [line.split()[0] for line in own_lines(its_phones) if not line.startswith("#")]
        if symbols != PhoneSet(phones).symbols:
            yield f"{model} has other phones. Use the `language` and `lexicon` that it was trained with."
    trained_on = defaultdict(list)
    for name, words in read_table(text).items():
        trained_on[tuple(words)].append(name)
    its_given = Transcripts.read(model.parent.parent / "data").given

    def was_trained_on(name: str, words: list[str]) -> bool:
        return any(
            _same(name, other) or (name in speech.given and speech.given[name] == its_given.get(other))
            for other in trained_on[tuple(words)]
        )

    for subset, transcripts in speech.held_out.items():
        if seen := [name for name, words in transcripts.items() if was_trained_on(name, words)]:
            yield f"{model} was trained on {len(seen)} utterances of {subset}, such as {seen[0]}."


def _same(one: str, other: str) -> bool:
    """Whether two ids differ only by the corpus's or speaker's name that stage 1 may put before them."""
    short, long = sorted((re.split("[_-]", name) for name in (one, other)), key=len)
    rest = iter(long)
    return short[-1] == long[-1] and all(part in rest for part in short)


def _options(lines: Iterable[str]) -> set[str]:
    return {line.split()[0] for line in lines if line.startswith("--")}
