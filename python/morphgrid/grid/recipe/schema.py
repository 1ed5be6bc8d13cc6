"""A whole recipe, and reading one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError, model_validator

from morphgrid.errors import UserError
from morphgrid.grid.recipe.acoustic import Acoustic, Features
from morphgrid.grid.recipe.data import Lexicon, Speech, Text
from morphgrid.grid.recipe.fields import Name, Named, Section, Several, mistake
from morphgrid.grid.recipe.models import Decoding, LanguageModel, Rescoring, Unit
from morphgrid.grid.recipe.tree import Tree, nearest, place_of, read_tree, with_setting
from morphgrid.languages import LANGUAGES


class Block(Section):
    units: Several[Name] = Field([], description="By default, every unit.")
    lms: Several[Name] = Field([], description="By default, every language model.")
    rescoring: Several[Name] = Field([], description="Each adds a cell on top of every unit and LM here.")


class Recipe(Section):
    language: str = Field(description="The language's code.")
    seed: int = Field(0, ge=0, description="Seeds everything that is random.")
    speech: Speech
    text: Text = Text()
    lexicon: Lexicon = Lexicon()
    features: Features = Features()
    acoustic: Acoustic
    units: Named[Unit] = Field(min_length=1, description="The unit inventories.")
    lms: Named[LanguageModel] = Field(min_length=1, description="The language models.")
    rescoring: Named[Rescoring] = Field({}, description="Models that rank N-best lists anew.")
    decoding: Decoding = Decoding()
    grid: list[Block] = Field(
        [Block()], min_length=1, description="Each block gives a cell for every combination in it."
    )

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        if self.language not in LANGUAGES:
            raise mistake(f"unknown language. {nearest(self.language, list(LANGUAGES))}", "language")
        for number, block in enumerate(self.grid):
            for key in Block.model_fields:
                defined = list(getattr(self, key))
                for index, name in enumerate(getattr(block, key)):
                    if name not in defined:
                        message = f"'{name}' is not in `{key}`. {nearest(name, defined)}"
                        raise mistake(message, "grid", number, key, index)
        return self


def load_recipe(path: Path, settings: Sequence[str] = ()) -> Recipe:
    tree = read_tree(path)
    for setting in settings:
        tree = with_setting(tree, setting)
    try:
        return Recipe.model_validate(tree)
    except ValidationError as error:
        raise UserError("\n".join(_described(problem, tree, path) for problem in error.errors())) from None


def _described(problem: Any, tree: Tree, path: Path) -> str:
    context = problem.get("ctx", {})
    location = [step for step in (*problem["loc"], *context.get("location", ())) if step != "[key]"]
    if problem["type"] == "literal_error":
        message = f"'{problem['input']}' is unknown. {nearest(problem['input'], context['expected'].split(chr(39))[1::2])}"
    elif problem["type"] == "missing":
        message = "this key is required."
    elif problem["type"] in ("model_type", "dict_type"):
        message = "expected keys with values here."
    elif problem["type"] != "recipe" and isinstance(problem["input"], str):
        message = f"{problem['msg']}, not '{problem['input']}'."
    else:
        message = problem["msg"]
    return f"{place_of(tree, location) or path}: {'.'.join(map(str, location))}: {message}"
