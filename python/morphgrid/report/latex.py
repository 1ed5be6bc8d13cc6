"""Tables for pdfLaTeX."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from morphgrid.report.tables import Column, Table, typeset

PREAMBLE = (r"\usepackage[T2A,T1]{fontenc}", r"\usepackage{booktabs,graphicx}")
_ROWS_ON_A_PAGE = 45
_COMMANDS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # After \\, LaTeX would read these as its options.
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}",
    "−": "$-$", "α": r"$\alpha$", "Δ": r"$\Delta$", "∅": r"$\emptyset$", "→": r"$\to$",
    "`": r"\textasciigrave{}",
}  # fmt: skip
_IN_T1 = re.compile("(?![ĦħĸĿŀŉŦŧ])[ -~À-žȘ-ț«»±°–—‘’“”„…]")
_CYRILLIC = re.compile("([Ё-ЌЎ-яё-ќўџҐґ]+)")
_LIGATURE = re.compile(r"([-,'])(?=\1)")


def text(value: str) -> str:
    """Escape text for LaTeX. A character that the fonts lack is shown by its number, so that it compiles."""

    def latin(character: str) -> str:
        known = character if _IN_T1.match(character) else f"{{[}}U+{ord(character):04X}]"
        return _COMMANDS.get(character, known)

    parts = _CYRILLIC.split(normalize("NFC", " ".join(value.split())))
    return "".join(
        rf"{{\fontencoding{{T2A}}\selectfont {part}}}"
        if place % 2
        else _LIGATURE.sub(r"\1{}", "".join(map(latin, part)))
        for place, part in enumerate(parts)
    )


def latex(table: Table) -> Iterator[str]:
    """Yield the lines of a float, or of several for a long table. One that is too wide shrinks to fit."""
    yield f"% Needs {' '.join(PREAMBLE)}"
    layout = "".join("lr"[column.numeric] + r"@{\,}l" * bool(column.published) for column in table.columns)
    for start in range(0, max(1, len(table.rows)), _ROWS_ON_A_PAGE):
        caption = f"{table.title} (continued)" if start else table.title
        yield from (r"\begin{table}[htbp]", r"\centering\small", rf"\caption{{{text(caption)}}}\smallskip")
        yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        yield from (rf"\begin{{tabular}}{{{layout}}}", r"\toprule")
        yield " & ".join(map(_heading, table.columns)) + r" \\"
        yield r"\midrule"
        for row in range(len(table.rows))[start : start + _ROWS_ON_A_PAGE]:
            yield " & ".join(_value(column, row) for column in table.columns) + r" \\"
        yield from (r"\bottomrule", r"\end{tabular}}")
        if table.note:
            yield rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {text(table.note)}}}"
        yield r"\end{table}"


def document(tables: Iterable[Table]) -> Iterator[str]:
    """Yield the lines of a document that inputs all the tables from their files in tables/."""
    yield from (r"\documentclass[a4paper]{article}", *PREAMBLE, r"\begin{document}")
    yield from (rf"\input{{tables/{table.name}.tex}}\clearpage" for table in tables)
    yield r"\end{document}"


def _heading(column: Column) -> str:
    return rf"\multicolumn{{2}}{{c}}{{{text(column.heading)}}}" if column.published else text(column.heading)


def _value(column: Column, row: int) -> str:
    own = text(typeset(column.values[row]) if column.numeric else column.values[row])
    if not column.published:
        return own
    return f"{own} & {text(column.published[row] and f'({column.published[row]})')}"
