"""Stage 4: another experiment's acoustic model."""

import shutil
from pathlib import Path

from morphgrid.errors import UserError
from morphgrid.files import own_lines
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.units.phone_set import PhoneSet


def reuse(
    out: Path, model: Path, its_features: Path, its_text: Path, features: Path, phones: Path, data: Path
) -> None:
    if not (model / "final.mdl").is_file():
        raise UserError(f"{model} has no final.mdl. Give a folder such as exp/demo/am/tri2.")
    theirs, ours = set(own_lines(its_features)), set(own_lines(features / "mfcc.conf"))
    if theirs != ours:
        raise UserError(
            f"{model} has other features: {' '.join(sorted(theirs - ours))}. Set `features` to match."
        )
    symbols = [line.split()[0] for line in own_lines(model / "phones.txt") if not line.startswith("#")]
    if symbols != PhoneSet(Pronouncer(phones).phones).symbols:
        raise UserError(
            f"{model} has other phones. Use the `language` and `lexicon` that it was trained with."
        )
    trained_on = set(own_lines(its_text))
    for text in sorted(data.glob("*/text")):
        if text.parent.name != "train" and (seen := trained_on.intersection(own_lines(text))):
            example = min(seen).split()[0]
            raise UserError(
                f"{model} was trained on {len(seen)} utterances of {text.parent.name}, such as {example}."
            )
    shutil.copytree(model, out, ignore=shutil.ignore_patterns("log", "ali.*", "trans.*"), dirs_exist_ok=True)
