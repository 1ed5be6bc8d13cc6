"""Stage 9: how much of each hypothesis the partial parser links."""

from pathlib import Path

from morphgrid.files import write_json
from morphgrid.grammar.parser import Parser
from morphgrid.grid.jobs.timing import record_time
from morphgrid.languages import load_language
from morphgrid.rescoring.nbest import NBest


def score(out: Path, language: str, lists: Path) -> None:
    """The cost is -lp / l, so that its weight is the paper's HC."""
    parser, hypotheses = Parser(load_language(language).entries), NBest.load(lists / "lists").hypotheses
    write_json(out / "costs.json", {"linked": [-parser.linked_share(entry.words) for entry in hypotheses]})
    record_time(out, lists)
