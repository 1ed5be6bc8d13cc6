"""The rows that a recipe's combinations stand for."""

from collections.abc import Iterator, Mapping, Sequence

from morphgrid.pipeline.outside.settings import Outside
from morphgrid.pipeline.rescoring.settings import Combination
from morphgrid.pipeline.study import Cell, Combined, OutsideCell
from morphgrid.settings.fields import known, mistake

Member = Cell | OutsideCell


def combined(
    combinations: Mapping[str, Combination],
    cells: Sequence[Cell],
    outside_cells: Sequence[OutsideCell],
    outside: Mapping[str, Outside],
    sets: Sequence[str],
) -> dict[str, Combined]:
    """Return the rows of results that the combinations give, by name, or raise a `mistake`.

    A combination whose members are all named in full is the row `combination.<name>`. Any other has a row
    `<model>.combination.<name>` for each acoustic model that has its members.
    """
    rows, systems = {}, dict.fromkeys(cell.system for cell in cells)
    all_cells: list[Member] = [*cells, *outside_cells]
    by_full_name = {cell.name: cell for cell in all_cells if cell.name not in systems}
    for name, settings in combinations.items():
        place = ("combinations", name, "cells")
        known(settings.cells, [*systems, *by_full_name], "the grid" + " or `outside`" * bool(outside), *place)
        is_plain = not settings.rescoring and by_full_name.keys().isdisjoint(settings.cells)
        method = settings.method or ("pooled" if is_plain else "network")
        if not (found := dict(_members(settings.cells, cells, by_full_name))):
            raise mistake("no acoustic model has all these cells.", "combinations", name)
        for prefix, members in found.items():
            rows[f"{prefix}combination.{name}"] = Combined(
                name, members, method, settings.rescoring, settings.nbest
            )
            for member in (cell for cell in members if isinstance(cell, OutsideCell)):
                if lacking := outside[member.recogniser].lacking(sets):
                    problem = f"a member needs every set, and {member.name} has no file for {lacking[0]}."
                    raise mistake(problem, *place)
                if method == "pooled" and not outside[member.recogniser].has_lists:
                    raise mistake(f"{member.name} has no N-best lists, which `pooled` needs.", *place)
    return rows


def _members(
    names: Sequence[str], cells: Sequence[Cell], by_full_name: Mapping[str, Member]
) -> Iterator[tuple[str, list[Member]]]:
    """Yield, for each row of a combination, the prefix of its name and its members."""
    if all(name in by_full_name for name in names):
        yield "", [by_full_name[name] for name in names]
        return
    for am in dict.fromkeys(cell.am for cell in cells):
        available = {**by_full_name, **{cell.system: cell for cell in cells if cell.am == am}}
        if all(name in available for name in names):
            yield f"{am}.", [available[name] for name in names]
