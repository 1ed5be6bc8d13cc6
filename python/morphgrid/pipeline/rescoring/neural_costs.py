"""Scoring a set's N-best lists with a neural LM, one list at a time."""

from collections.abc import Callable, Sequence

from morphgrid.engine.task import Task
from morphgrid.neural.compute import in_order
from morphgrid.rescoring.nbest import NBest


def list_costs(
    task: Task, lists: NBest, score: Callable[[Sequence[Sequence[str]]], list[float]]
) -> dict[str, list[float]]:
    """Return the content of costs.json, given a function from a list's words to their log probabilities."""
    sentences = ([entry.words for entry in entries] for entries in lists.lists.values())
    costs: list[float] = []
    for done, scores in enumerate(in_order(score, sentences, task.allowed_cores), 1):
        costs += (-value for value in scores)
        task.show_progress(done, len(lists.lists))
    return {"lm": costs}
