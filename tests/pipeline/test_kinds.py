"""Adding a kind as docs/architecture.md says, and the keys of the kinds that there are."""

import re
import subprocess
import sys

import pytest

from morphgrid.errors import UserError
from morphgrid.files import read_json, read_table, write_lines
from morphgrid.pipeline.acoustic.settings import AcousticModel
from morphgrid.pipeline.rescoring.settings import Rescoring
from morphgrid.pipeline.results.plan import Plan
from morphgrid.pipeline.units.settings import Unit
from morphgrid.recipe.loading import load_recipe
from morphgrid.rescoring.nbest import NBest
from morphgrid.resources import ROOT

DEMO = ROOT / "recipes/demo.yaml"
SECTIONS = {"units": Unit, "rescoring": Rescoring, "acoustic.models": AcousticModel}


def add_the_manuals_kinds(package):
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?s)```python\n# (\S+), with this in (\w+):\n#(.*?\n)(.*?)```", page)
    assert [registry for _, registry, _, _ in examples] == ["UNITS", "RESCORING", "ACOUSTIC_MODELS"]
    kinds = (package / "pipeline/kinds.py").read_text(encoding="utf-8")
    for file, registry, line, module in examples:
        assert not (package / file).exists()
        (package / file).write_text(module, encoding="utf-8")
        kinds = kinds.replace(f"{registry} = {{\n", f"{registry} = {{\n{line}")
    (package / "pipeline/kinds.py").write_text(kinds, encoding="utf-8")


def test_one_module_and_one_registry_line_add_a_kind(small, checkout, tmp_path):
    add_the_manuals_kinds(checkout / "python/morphgrid")
    run = small.copy(tmp_path / "exp", "toys", checkout)
    ran = run.ran()
    assert [name for name in ran if re.match("data|text|lexicon|features|am", name)] == ["am/quiet"]

    cell = "quiet.fours.kn3.long"
    row = run.rows[cell, "test"]
    assert (row["acoustic_model"], row["unit"], row["rescoring"]) == ("quiet", "chunks-fours", "length")
    assert float(row["cer"]) < 45
    assert read_table(run.exp / "units/fours/segmentation.txt")["человек"] == ["чело+", "+век"]
    assert (run.exp / "am/quiet/tree").read_bytes() == (run.exp / "am/tri1/tree").read_bytes()
    assert (run.exp / "am/quiet/final.mdl").read_bytes() != (run.exp / "am/tri1/final.mdl").read_bytes()
    lists = run.exp / "nbest/quiet.fours.kn3/test"
    long_words = [
        sum(len(word) > 7 for word in own.words) for own in NBest.load(lists / "lists/lists").hypotheses
    ]
    assert read_json(lists / "scores/long/costs.json") == {"long_words": long_words}
    assert "long.long_words" in read_json(run.exp / f"rescore/{cell}/test/weights.json")
    assert "nbest/quiet.fours.kn3/test/scores/long" in run.record(f"rescore/{cell}/test")["timings"]

    recording = min(run.exp.glob("data/test/wav/*"))
    command = [sys.executable, "-m", "morphgrid", "transcribe", "--exp", run.exp, "--cell", cell, recording]
    name, *words = subprocess.check_output(command, env=run.env, encoding="utf-8").split()
    assert len(set(words) & set(read_table(run.exp / row["hyp"])[name])) > len(words) / 3

    refusal = run("--dry-run", "--set", "units.word.letters=2", status=2).stderr
    assert "'word' has no use for this key. It is only for chunks." in refusal


@pytest.mark.parametrize(
    ("section", "kind"), [(section, kind) for section, base in SECTIONS.items() for kind in base.kinds]
)
def test_a_key_that_a_kind_does_not_use_is_refused(section, kind):
    base = SECTIONS[section]
    of_others = {key for other in base.kinds for key in base.of(other).model_fields}
    for key in [*sorted(of_others - base.of(kind).model_fields.keys()), "nonsense"]:
        cause = f"'{kind}' has no use for this key" if key in of_others else "unknown key"
        with pytest.raises(UserError, match=f"{section}.mine.{key}: {cause}"):
            load_recipe(DEMO, [f"{section}.mine={{kind: {kind}, {key}: 1}}"])


def parents(tmp_path, *models):
    write_lines(tmp_path / "my.yaml", ["extends: demo", f"acoustic: {{models: {{{', '.join(models)}}}}}"])
    tasks = Plan(load_recipe(tmp_path / "my.yaml").study()).tasks()
    return {t.name: t.previous and t.previous.name for t in tasks if t.name.startswith("am/")}


def test_a_model_starts_from_the_one_before_it_or_the_one_that_it_names(tmp_path):
    assert parents(tmp_path, "sat1: {kind: sat, starts_from: tri1}", "sat2: {kind: sat}") == {
        "am/mono": None,
        "am/tri1": "am/mono",
        "am/tri2": "am/tri1",
        "am/sat1": "am/tri1",
        "am/sat2": "am/sat1",
    }


@pytest.mark.parametrize("parent", ["tri9", "tri1", "tri2"], ids=["unknown", "itself", "later"])
def test_a_model_can_start_only_from_an_earlier_one(tmp_path, parent):
    with pytest.raises(UserError, match=f"tri1.starts_from: no GMM before it is named '{parent}'"):
        parents(tmp_path, f"tri1: {{starts_from: {parent}}}")


def test_a_second_child_of_a_model_trains_alone_and_as_the_first_did(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    twin = (
        "acoustic.models.twin={kind: deltas, senones: 300, gaussians: 1000, iterations: 4, starts_from: mono}"
    )
    assert run.ran("--set", twin, "--set", "acoustic.decode=tri3", "--stop-stage", "4") == ["am/twin"]
    assert (run.exp / "am/twin/final.mdl").read_bytes() == (run.exp / "am/tri1/final.mdl").read_bytes()
