"""Estimation by the user's own SRILM, with the same settings as ours."""

import logging
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from morphgrid.errors import UserError
from morphgrid.files import write_lines
from morphgrid.ngram.arpa import read_arpa
from morphgrid.ngram.corpus import read_sentences
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import ADDITIVE_CONSTANT, END, START, check_order, escape, least_count

log = logging.getLogger(__name__)


def srilm_options(
    order: int, smoothing: str, cutoffs: Sequence[int] = (), additive_constant: float = ADDITIVE_CONSTANT
) -> list[str]:
    """Return the options under which `ngram-count` makes the model that `estimate` makes."""
    counterparts = {
        "kneser-ney": ["-kndiscount", "-interpolate"],
        "kneser-ney-original": ["-ukndiscount", "-interpolate"],
        "good-turing": [],
        "witten-bell": ["-wbdiscount", "-interpolate"],
        "witten-bell-backoff": ["-wbdiscount"],
        "additive": ["-addsmooth", str(additive_constant)],
    }
    if smoothing not in counterparts:
        raise UserError(
            f"SRILM writes no ARPA model with {smoothing!r} smoothing: "
            f"use morphgrid's own estimator, or one of {', '.join(counterparts)}."
        )
    check_order(order)
    options = ["-order", str(order), *counterparts[smoothing]]
    # Unless told otherwise, SRILM drops n-grams of order 3 and up that were seen once.
    # Orders above 9 take the options that have no number.
    for n in range(1, order + 1):
        options += [f"-gt{n}min" if n <= 9 else "-gtmin", str(least_count(cutoffs, n))]
    return [*options, "-gtmax", "7"] if order > 9 else options


def estimate_with_srilm(
    text: Path,
    order: int,
    smoothing: str,
    cutoffs: Sequence[int] = (),
    vocabulary: Sequence[str] | None = None,
    additive_constant: float = ADDITIVE_CONSTANT,
    unknown: bool = False,
) -> Model:
    """Run the `ngram-count` on PATH over a text with one sentence a line. With `unknown`, it lists <unk>."""
    options = srilm_options(order, smoothing, cutoffs, additive_constant) + ["-unk"] * unknown
    program = shutil.which("ngram-count")
    if program is None:
        raise UserError(
            "SRILM's ngram-count is not on PATH. Add SRILM's bin folder to PATH, "
            "or use morphgrid's own estimator, which needs nothing installed."
        )
    with TemporaryDirectory() as scratch:
        copy, words, arpa = (Path(scratch, name) for name in ("text", "vocabulary", "lm.arpa"))
        sentences = map(str.split, read_sentences(text))
        write_lines(copy, (" ".join([START, *map(escape, tokens), END]) for tokens in sentences))
        if not copy.stat().st_size:
            raise UserError(f"{text}: the text is empty. Give a text with one sentence a line.")
        if vocabulary is not None:
            write_lines(words, (escape(word) for word in vocabulary if word not in (START, END)))
            options += ["-vocab", str(words)]
        command = [program, *options, "-text", str(copy), "-lm", str(arpa)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
        messages = done.stderr.splitlines()
        if done.returncode:
            raise UserError(
                f"{text}: {program} failed with status {done.returncode} ({'; '.join(messages[-3:])}). "
                "Choose another smoothing, or morphgrid's own estimator."
            )
        for message in dict.fromkeys(messages):
            log.warning("ngram-count: %s", message)
        return read_arpa(arpa)
