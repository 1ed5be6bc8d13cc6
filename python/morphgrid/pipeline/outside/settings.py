"""The recipe's section on other recognisers."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import Field, model_validator

from morphgrid.engine.task import Source
from morphgrid.errors import nearest
from morphgrid.pipeline import folders
from morphgrid.pipeline.kinds import OUTSIDE_RECOGNISERS
from morphgrid.pipeline.rescoring.settings import Together
from morphgrid.settings.fields import Kind, Section, Several, UserPath, gathered, mistake

if TYPE_CHECKING:
    from morphgrid.pipeline.data.plan import DataPlan

_KIND_BY_KEY = {"model": "whisper", "lists": "lists"}


class ScoreKey(Section):
    score: str | None = Field(
        None,
        description="The JSON key that holds each hypothesis's score, where higher is better. It is needed "
        "only if the key is unusual.",
    )
    cost: str | None = Field(
        None,
        description="The JSON key that holds each hypothesis's cost, where lower is better. Use it in place "
        "of `score`.",
    )

    @model_validator(mode="after")
    def _one_key(self) -> Self:
        if self.score and self.cost:
            raise mistake("give `score` or `cost`, not both.", "cost")
        return self


class Outside(Kind):
    kinds = OUTSIDE_RECOGNISERS
    has_lists: ClassVar[bool] = True

    kind: str = Field(
        "", description="One of the kinds in the table above. By default, it follows from the other keys."
    )
    rescoring: Several[Together] = Field(
        [],
        description="Names from `rescoring`. Each adds a row of results in which this recogniser's N-best "
        "lists are rescored. Write `a+b` to apply two together.",
    )

    @classmethod
    def parse(cls, data: Any) -> Self:
        if isinstance(data, dict) and data.get("kind") is None:
            given = (kind for key, kind in _KIND_BY_KEY.items() if data.get(key) is not None)
            data = data | {"kind": next(given, "hypotheses")}
        return super().parse(data)

    @property
    def files(self) -> Mapping[str, Path] | None:
        """The file of each set, or None for a recogniser that morphgrid runs."""
        return None

    def lacking(self, sets: Sequence[str]) -> list[str]:
        """Return the sets for which it has nothing."""
        return [name for name in sets if self.files is not None and name not in self.files]

    def nbest_lists(self, plan: "DataPlan", name: str, subset: str) -> folders.Lists:
        """Add the tasks that make a set's N-best lists, and return the last, outside/<name>/<set>."""
        raise NotImplementedError

    def check(self, language: str, has_audio: bool) -> Iterable[str]:
        """Check what it needs besides `files`, for `validate`. Return facts, or raise `UserError`."""
        return ()

    def check_recipe(self, name: str, sets: Sequence[str], has_audio: bool) -> None:
        """Raise a `mistake` if the entry of this name does not fit the recipe's sets."""
        if self.files is None:
            if not has_audio:
                raise mistake("it listens to the recordings, so the recipe needs `speech`.", "outside", name)
            return
        for key in self.files:
            if key not in sets:
                valid = [*sets, *(() if self.has_lists else _KIND_BY_KEY)]
                raise mistake(f"'{key}' is not in the sets. {nearest(key, valid)}", "outside", name)
        if self.files.keys() <= {"dev"}:
            raise mistake("give its hypotheses for a test set, as in `test: FILE`.", "outside", name)
        if self.rescoring and not self.has_lists:
            problem = "one hypothesis cannot be rescored. Give N-best lists under `lists`."
            raise mistake(problem, "outside", name, "rescoring")
        if self.rescoring and (lacking := self.lacking(sets)):
            raise mistake(f"to be rescored, it needs lists for {lacking[0]} too.", "outside", name, "lists")


class GivenHypotheses(Outside):
    """Your files with one hypothesis for each utterance."""

    has_lists = False

    hypotheses: dict[str, UserPath] = Field(
        description="A file or folder of hypotheses for each set, such as `test: FILE`. You may also write "
        "these keys directly under the recogniser's name."
    )

    @model_validator(mode="before")
    @classmethod
    def _sets_gathered(cls, data: Any) -> Any:
        return gathered(data, "hypotheses", cls.model_fields)

    @property
    def files(self) -> Mapping[str, Path]:
        return self.hypotheses


class GivenLists(Outside, ScoreKey):
    """Your N-best lists, as JSON lines with scored hypotheses for each utterance."""

    lists: dict[str, UserPath] = Field(description="A file of N-best lists for each set.")

    @property
    def files(self) -> Mapping[str, Path]:
        return self.lists

    def nbest_lists(self, plan: "DataPlan", name: str, subset: str) -> folders.Lists:
        from morphgrid.pipeline.outside.lists import ReadLists

        task = ReadLists(
            file=Source(self.lists[subset]),
            language=plan.study.language,
            data=plan.speech(),
            subset=subset,
            fold=plan.fold,
            score_key=self.score,
            cost_key=self.cost,
            replacements=plan.replacements(),
        )
        return plan.add(f"outside/{name}/{subset}", task)
