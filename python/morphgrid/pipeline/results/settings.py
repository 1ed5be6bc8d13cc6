"""How cells are compared, and which tables are written."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from morphgrid.settings.fields import Name, Section, Several, mistake


class Statistics(Section):
    resample: Literal["sentence", "speaker"] = Field(
        "sentence",
        description="What the bootstrap resamples. With `speaker`, the results also hold for new speakers.",
    )


class Table(Section):
    title: str = Field(description="The table's caption.")
    rows: dict[str, str] = Field(
        min_length=1, description="Each row's label, and its cell as `unit.lm[.rescoring]`."
    )
    columns: Several[str] = Field(["wer"], description="The columns of results.tsv to show.")
    baseline: str | None = Field(
        None, description="A cell to compare each row with. It adds the WER reduction and a t-test."
    )
    across: dict[str, str] = Field(
        {},
        description="Cells to show side by side, by their labels. Each row then names a rescoring, or none.",
    )

    @property
    def layout(self) -> dict[str, Any]:
        """What the report needs in order to write it."""
        return self.model_dump(exclude={"across"}) | {"rows": self.systems}

    @property
    def systems(self) -> dict[str, dict[str, str]]:
        """The cell in each row under each label across."""
        across = self.across or {"": ""}
        return {
            label: {heading: ".".join(filter(None, [start, end])) for heading, start in across.items()}
            for label, end in self.rows.items()
        }


class Published(Section):
    table: str | None = Field(
        None, description="The name of the table that gets these figures, by default this entry's name."
    )
    source: str = Field(description="The paper and the table in it that the figures come from.")
    data: str = Field(description="The data that the paper used, in words.")
    datasets: Several[Name] = Field(
        [],
        description="The paper's data sets. If the run lacks one, the table says that the data differ.",
    )
    columns: Several[str] = Field(
        description="The columns that the paper has figures for, as headed in the table's TSV file."
    )
    rows: dict[str, str] = Field(
        description="A row's first fields, such as `test SylE`, and its figures, separated by `|`."
    )

    @property
    def figures(self) -> dict[str, list[str]]:
        return {row: [figure.strip() for figure in line.split("|")] for row, line in self.rows.items()}

    @model_validator(mode="after")
    def _a_figure_per_column(self) -> Self:
        for row, figures in self.figures.items():
            if len(figures) != len(self.columns):
                raise mistake(
                    f"give {len(self.columns)} figures, one for each column, separated by |.", "rows", row
                )
        return self
