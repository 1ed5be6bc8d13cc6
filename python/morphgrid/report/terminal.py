"""The ranked table that ends a run."""

from collections.abc import Mapping, Sequence

from morphgrid.report.results import ranked


def ranked_table(rows: Sequence[Mapping[str, str]]) -> str:
    by_key = {(row["cell"], row["set"]): row for row in rows}
    order = ranked(rows)
    blocks = []
    for subset in dict.fromkeys(row["set"] for row in rows if row["set"] != "dev"):
        lines = [["cell", "dev WER", f"{subset} WER", "95 % interval", "OOV", "lexicon"]]
        for cell in order:
            dev, test = by_key[cell, "dev"], by_key[cell, subset]
            span = f"{test['ci_low']}-{test['ci_high']}" if test["ci_low"] else ""
            wers = [row["wer"] or "failed" for row in (dev, test)]
            lines.append([cell, *wers, span, test["oov"], test["lexicon_size"]])
        first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
        blocks.append(
            "\n".join(
                "  ".join([line[0].ljust(first), *map(str.rjust, line[1:], widths)]).rstrip()
                for line in lines
            )
        )
    return "\n\n".join([*blocks, f"Chosen on dev: {order[0]}"])
