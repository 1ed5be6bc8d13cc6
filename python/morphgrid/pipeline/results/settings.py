"""How cells are compared, and which tables are written."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from morphgrid.settings.fields import Name, Section, Several, mistake


class Statistics(Section):
    resample: Literal["sentence", "speaker"] = Field(
        "sentence",
        description="What intervals and tests draw anew. By `speaker`, they also hold for other speakers.",
    )


class Table(Section):
    title: str = Field(description="Its caption.")
    rows: dict[str, str] = Field(
        min_length=1, description="Each row's label, and its cell as `unit.lm[.rescoring]`."
    )
    columns: Several[str] = Field(["wer"], description="Columns of results.tsv.")
    baseline: str | None = Field(
        None, description="A cell against which to add the WER reduction and its t-test."
    )
    across: dict[str, str] = Field(
        {},
        description="Labels and cells to set side by side. The rows then name a rescoring of each, or none.",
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
    table: str | None = Field(None, description="The table, if its name is not this entry's.")
    source: str = Field(description="The paper, and its table.")
    data: str = Field(description="What the paper measured on.")
    datasets: Several[Name] = Field(
        [], description="The paper's data sets. A run that lacks any is labelled as different data."
    )
    columns: Several[str] = Field(description="Headings of the table's TSV file.")
    rows: dict[str, str] = Field(
        description="A row's first fields, such as `test SylE`, and its figures, parted by `|`."
    )

    @property
    def figures(self) -> dict[str, list[str]]:
        return {row: [figure.strip() for figure in line.split("|")] for row, line in self.rows.items()}

    @model_validator(mode="after")
    def _a_figure_per_column(self) -> Self:
        for row, figures in self.figures.items():
            if len(figures) != len(self.columns):
                raise mistake(f"give {len(self.columns)} figures, parted by |.", "rows", row)
        return self
