"""`morphgrid lm`: train, score, mix and prune n-gram language models."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, TypeVar

import typer

from morphgrid.errors import UserError
from morphgrid.ngram.names import ADDITIVE_CONSTANT, MAX_ORDER, Smoothing
from morphgrid.outputs import Kind, check_file

app = typer.Typer(help="Train, score, mix and prune n-gram language models.", no_args_is_help=True)

Text = Annotated[Path, typer.Argument(help="One tokenised sentence a line, perhaps compressed.")]
Arpa = Annotated[Path, typer.Argument(help="An ARPA file, perhaps compressed.")]
Out = Annotated[Path, typer.Argument(help="The ARPA file to write; .gz, .xz, .bz2 or .zst compresses it.")]
Number = TypeVar("Number", int, float)

_TOKENS_IN_MEMORY = 50_000_000
"""The counts of a longer text are kept in temporary files."""
_MODEL = Kind("an ARPA model", r"(?m)^[ \t]*\\data\\\s+ngram\s+1\s*=")


@app.command()
def train(
    text: Text,
    out: Out,
    order: Annotated[int, typer.Option(min=1, max=MAX_ORDER, help="The longest n-gram.")] = 3,
    smoothing: Annotated[Smoothing, typer.Option(help="How unseen n-grams get probability.")] = "kneser-ney",
    cutoffs: Annotated[
        str, typer.Option(help="The lowest count kept, from unigrams up: 1,1,2 drops 3-grams seen once.")
    ] = "1",
    vocabulary: Annotated[Path | None, typer.Option(help="A fixed vocabulary, one token a line.")] = None,
    unk: Annotated[
        bool, typer.Option("--unk", help="Add <unk>, and map tokens outside --vocabulary to it.")
    ] = False,
    held_out: Annotated[Path | None, typer.Option(help="Text to fit the weights of `linear` on.")] = None,
    additive_constant: Annotated[
        float | None,
        typer.Option(help="What `additive` adds to each count.", show_default=str(ADDITIVE_CONSTANT)),
    ] = None,
    estimator: Annotated[
        Literal["morphgrid", "srilm"], typer.Option(help="srilm runs the ngram-count on PATH.")
    ] = "morphgrid",
    threshold: Annotated[
        float | None,
        typer.Option("--prune", help="Prune as `lm prune --threshold` does, in far less memory."),
    ] = None,
    size: Annotated[int | None, typer.Option(min=1, help="Prune to at most this many n-grams.")] = None,
) -> None:
    """Estimate a model from a text."""
    from morphgrid.ngram.arpa import write_arpa
    from morphgrid.ngram.corpus import read_corpus, read_vocabulary
    from morphgrid.ngram.counts import count
    from morphgrid.ngram.estimate import estimate
    from morphgrid.ngram.prune import check_threshold, prune
    from morphgrid.ngram.srilm import estimate_with_srilm
    from morphgrid.ngram.threads import usable_threads
    from morphgrid.ngram.unknown import open_vocabulary

    for option, value, needs in (
        ("--held-out", held_out, "linear"),
        ("--additive-constant", additive_constant, "additive"),
    ):
        if value is not None and smoothing != needs:
            raise UserError(f"{option} has no effect on {smoothing}: drop it, or give --smoothing {needs}.")
    check_threshold(threshold)
    check_file(out, _MODEL, [text, vocabulary, held_out])
    _check_tokens(text, held_out)
    least = _numbers("--cutoffs", cutoffs, int, "1,1,2")
    constant = ADDITIVE_CONSTANT if additive_constant is None else additive_constant
    words = read_vocabulary(vocabulary) if vocabulary else None
    threads = usable_threads()
    if estimator == "srilm":
        model = estimate_with_srilm(text, order, smoothing, least, words, constant, unknown=unk)
        model = prune(model, threshold, size)
    else:
        corpus, tuning = read_corpus(text, threads), read_corpus(held_out) if held_out else None
        if unk:
            corpus, words = open_vocabulary(corpus, words)
        with TemporaryDirectory() as scratch:
            folder = Path(scratch) if len(corpus.tokens) > _TOKENS_IN_MEMORY else None
            counts = count(corpus, order, words, folder, threads)
            del corpus
            model = estimate(
                counts, smoothing, order, least, tuning, constant, threshold, size, threads=threads
            )
    write_arpa(model, out, threads)
    _report(out, model.sizes)


@app.command()
def ppl(
    lm: Arpa, text: Text, as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False
) -> None:
    """Give a text's perplexity. Unknown tokens are counted and skipped; sentence ends are scored."""
    from morphgrid.ngram.arpa import read_arpa
    from morphgrid.ngram.corpus import read_corpus
    from morphgrid.ngram.perplexity import perplexity

    _check_tokens(text)
    corpus = read_corpus(text)
    result = asdict(perplexity(read_arpa(lm), corpus))
    lines = (f"{key}\t{round(value, 4)}" for key, value in result.items())
    typer.echo(json.dumps(result) if as_json else "\n".join(lines))


@app.command()
def mix(
    lms: Annotated[list[Path], typer.Argument(help="Two or more ARPA files.")],
    out: Out,
    held_out: Annotated[Path | None, typer.Option(help="Text to fit the weights on.")] = None,
    weights: Annotated[str | None, typer.Option(help="One for each model, such as 0.7,0.3.")] = None,
) -> None:
    """Interpolate models into one, and print each one's weight."""
    from morphgrid.ngram import mix as mixing
    from morphgrid.ngram.arpa import read_arpa, write_arpa
    from morphgrid.ngram.corpus import read_corpus

    if len(lms) < 2:
        raise UserError("A mixture needs two or more models, and then the file to write.")
    if (held_out is None) == (weights is None):
        raise UserError("Give either --held-out TEXT to fit the weights on, or --weights.")
    check_file(out, _MODEL, [*lms, held_out])
    _check_tokens(held_out)
    shares = [] if weights is None else _numbers("--weights", weights, float, "0.7,0.3")
    models = [read_arpa(path) for path in lms]
    if held_out:
        shares = mixing.fit_weights(models, read_corpus(held_out))
    model = mixing.mix(models, shares)
    write_arpa(model, out)
    for path, share in zip(lms, shares, strict=True):
        typer.echo(f"{path}\t{share:.6f}")
    _report(out, model.sizes)


@app.command()
def prune(
    lm: Arpa,
    out: Out,
    threshold: Annotated[
        float | None,
        typer.Option(help="Drop an n-gram if perplexity rises by less than this share, such as 1e-7."),
    ] = None,
    size: Annotated[int | None, typer.Option(min=1, help="Keep at most this many n-grams.")] = None,
) -> None:
    """Drop the n-grams that change the model least."""
    from morphgrid.ngram import prune as pruning
    from morphgrid.ngram.arpa import read_arpa, write_arpa

    if threshold is None and size is None:
        raise UserError("Say how far to prune: give --threshold, --size or both.")
    check_file(out, _MODEL, [lm])
    model = pruning.prune(read_arpa(lm), threshold, size)
    write_arpa(model, out)
    _report(out, model.sizes)


def _check_tokens(*paths: Path | None) -> None:
    """Refuse a text whose ids or markup would become tokens. A pipe can be read only once, so is skipped."""
    from morphgrid.corpora.text_formats.plain import structure

    for path in paths:
        if path and path.is_file() and (kind := structure(path)):
            raise UserError(
                f"{path}: this seems to be {kind}, and not tokenised sentences. Use `morphgrid normalize` "
                "on it first. To have every field taken as a token, give it through a pipe."
            )


def _numbers(option: str, text: str, kind: Callable[[str], Number], example: str) -> list[Number]:
    try:
        return [kind(part) for part in text.split(",")]
    except ValueError as error:
        raise UserError(f"{option} is {text!r}: give numbers and commas, such as {example}.") from error


def _report(path: Path, sizes: list[int]) -> None:
    typer.echo(f"{path}: " + ", ".join(f"{size:,} {n}-grams" for n, size in enumerate(sizes, 1)), err=True)
