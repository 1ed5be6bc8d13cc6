"""docs/adding-a-language.md, followed."""

import re
import sys

import pytest
from typer.testing import CliRunner

from morphgrid import languages
from morphgrid.cli.main import app
from morphgrid.resources import ROOT


@pytest.fixture
def command(tmp_path):
    (tmp_path / "text").write_text("Ĉiuj hundoj, wow, kuras.", encoding="utf-8")
    return lambda line: CliRunner().invoke(app, [*line.split(), "--language", "eo", str(tmp_path / "text")])


def test_a_language_without_rules_has_statistical_units(command):
    assert command("segment --unit grapheme --marks left").stdout.startswith("ĉ +i +u +j h +u")


def test_one_module_and_one_registry_line_give_a_language_its_rules(command, tmp_path, monkeypatch, request):
    guide = (ROOT / "docs/adding-a-language.md").read_text(encoding="utf-8")
    module, line = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    (tmp_path / "eo.py").write_text(module, encoding="utf-8")
    monkeypatch.setattr(languages, "__path__", [*languages.__path__, str(tmp_path)])
    monkeypatch.setitem(languages.LANGUAGES, *re.findall(r'"(\w+)": "(\w+)"', line)[-1])
    request.addfinalizer(lambda: sys.modules.pop("morphgrid.languages.eo"))

    assert command("normalize").stdout == "ĉiuj hundoj\nkuras\n"
    assert command("g2p").stdout.splitlines()[1] == "hundoj\th u1 n d o j"
    assert command("segment --unit syllable --marks left").stdout == "ĉi +uj hu +ndoj ku +ras\n"
    assert "no rules for the morphemes" in str(command("segment --unit morpheme").exception)
