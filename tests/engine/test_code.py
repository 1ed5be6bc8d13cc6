import re
import tomllib
from importlib import metadata

from morphgrid.engine import code
from morphgrid.resources import ROOT


def canonical(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def test_every_dependency_can_be_named_in_a_tasks_record():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    named = {canonical(code.label(name)) for name in code.packages(metadata.packages_distributions())}
    assert {canonical(re.match(r"[\w.-]+", line)[0]) for line in wanted} - named == set()
