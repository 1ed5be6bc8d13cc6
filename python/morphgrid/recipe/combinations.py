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
    """Return each row by its name, or raise a `mistake`.

    A combination whose members are all named in full is the row `combination.<name>`. Any other has a row
    `<model>.combination.<name>` for each acoustic model that has its members.
    """
    rows, systems = {}, dict.fromkeys(cell.system for cell in cells)
    everyone: list[Member] = [*cells, *outside_cells]
    full = {own.name: own for own in everyone if own.name not in systems}
    for name, settings in combinations.items():
        place = ("combinations", name, "cells")
        known(settings.cells, [*systems, *full], "the grid" + " or `outside`" * bool(outside), *place)
        is_plain = not settings.rescoring and full.keys().isdisjoint(settings.cells)
        method = settings.method or ("pooled" if is_plain else "network")
        if not (found := dict(_members(settings.cells, cells, full))):
            raise mistake("no acoustic model has all these cells.", "combinations", name)
        for prefix, members in found.items():
            rows[f"{prefix}combination.{name}"] = Combined(
                name, members, method, settings.rescoring, settings.nbest
            )
            for member in (own for own in members if isinstance(own, OutsideCell)):
                if lacking := outside[member.recogniser].lacking(sets):
                    problem = f"a member needs every set, and {member.name} has no file for {lacking[0]}."
                    raise mistake(problem, *place)
                if method == "pooled" and not outside[member.recogniser].has_lists:
                    raise mistake(f"{member.name} has no N-best lists, which `pooled` needs.", *place)
    return rows


def _members(
    names: Sequence[str], cells: Sequence[Cell], full: Mapping[str, Member]
) -> Iterator[tuple[str, list[Member]]]:
    """Yield the start of each row's name, and its members."""
    if all(name in full for name in names):
        yield "", [full[name] for name in names]
        return
    for am in dict.fromkeys(cell.am for cell in cells):
        own = {**full, **{cell.system: cell for cell in cells if cell.am == am}}
        if all(name in own for name in names):
            yield f"{am}.", [own[name] for name in names]
