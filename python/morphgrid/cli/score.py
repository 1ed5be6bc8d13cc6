"""Score any recogniser's output, and test it against another's."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from morphgrid.cli.terminal import TERMINAL, By, Replacements

if TYPE_CHECKING:
    from morphgrid.api.scoring import Score


def score(
    ref: Annotated[
        Path,
        typer.Argument(
            help="Kaldi text, name<TAB>words, trn, CTM, STM, JSON lines, or a table with a header."
        ),
    ],
    hyp: Annotated[
        Path,
        typer.Argument(help="A recogniser's output, in any of these forms, or Whisper's file or folder."),
    ],
    hyp2: Annotated[Path | None, typer.Argument(help="A second output, to test against HYP.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    language: Annotated[
        str | None, typer.Option("--language", help="Spell out numbers and abbreviations in this language.")
    ] = None,
    replacements: Replacements = None,
    ref_column: Annotated[str | None, typer.Option(help="The column or JSON key to read in REF.")] = None,
    hyp_column: Annotated[str | None, typer.Option(help="The column or JSON key to read in HYP.")] = None,
    hyp2_column: Annotated[str | None, typer.Option(help="The column or JSON key to read in HYP2.")] = None,
    noise_marks: Annotated[
        list[str] | None,
        typer.Option("--noise-mark", help="A mark that stands for no word. It may be repeated."),
    ] = None,
    utt2spk: Annotated[Path | None, typer.Option(help="Each utterance's id and speaker.")] = None,
    by: By = "sentence",
    seed: Annotated[int, typer.Option(min=0, help="The bootstrap's seed, like a recipe's `seed`.")] = 0,
) -> None:
    """Print the word error rate with its interval and, for two systems, whether they differ."""
    from morphgrid.api import scoring

    result = scoring.score(
        ref,
        hyp,
        hyp2,
        language=language,
        replacements=replacements,
        ref_column=ref_column,
        hyp_column=hyp_column,
        hyp2_column=hyp2_column,
        noise_marks=noise_marks or (),
        utt2spk=utt2spk,
        by=by,
        seed=seed,
        caller=TERMINAL,
    )
    lines = [json.dumps(result.as_dict(), allow_nan=False)] if as_json else _lines([hyp, hyp2], result)
    print(*lines, sep="\n")


def _lines(paths: Sequence[Path | None], result: "Score") -> Iterator[str]:
    def interval(low: float | None, high: float | None, why_none: str | None) -> str:
        return why_none or f"95 % interval {low:.2f} to {high:.2f} by {result.by}"

    def p(value: float | None) -> str:
        return "unknown" if value is None else "< 0.0001" if value < 0.0001 else f"= {value:.4f}"

    sizes = {name: getattr(result, name) for name in ("utterances", "sentences", "speakers", "unscored")}
    yield ", ".join(f"{name} {size}" for name, size in sizes.items() if size)
    for path, system in zip(paths, filter(None, [result, result.second]), strict=False):
        limits = interval(system.ci_low, system.ci_high, result.no_interval)
        yield f"{path}: WER {system.wer:.2f} % ({limits}), CER {system.cer:.2f} %"
        kinds = (f"{kind} {getattr(system, kind)}" for kind in ("substitutions", "deletions", "insertions"))
        yield f"  errors {system.errors} of {system.ref_words} words: {', '.join(kinds)}"
    if result.second:
        limits = interval(result.difference_low, result.difference_high, result.no_difference_interval)
        yield f"first minus second: {result.difference:+.2f} points ({limits})"
        bootstrap, t_test, mapsswe = map(p, (result.p_value, result.p_t_test, result.p_mapsswe))
        yield f"  bootstrap p {bootstrap}, t-test p {t_test}, MAPSSWE p {mapsswe}"
        yield {
            "better": f"{paths[0]} is better.",
            "worse": f"{paths[1]} is better.",
            "tied": "The two cannot be told apart.",
            None: f"There are too few {result.by}s to tell.",
        }[result.verdict]
