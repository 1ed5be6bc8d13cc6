"""Which code a task used, and whether that code has changed since.

A task runs in its own process, so it depends on whatever that process imported and ran. The task's own module
may hold other tasks and their settings, so there only the definitions that its class can reach count.

A piece of code is named `task:module:Class`, `module:path`, `script:path`, `package:name`, `setting:name` or
`kaldi:`. The version of the first three is a digest of their text.
"""

import ast
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import filterfalse
from pathlib import Path

from morphgrid import kaldi
from morphgrid.engine.digests import file_digest
from morphgrid.engine.shards import modules_of_children
from morphgrid.engine.task import class_name
from morphgrid.resources import ROOT
from morphgrid.toolchain import kaldi_version, openblas_routines

_PACKAGE = Path(__file__).resolve().parents[1]
_PLUMBING = re.compile(
    r"engine/|settings/|pipeline/(.*/)?(__init__|kinds|\w*settings)\.py"
    r"|(errors|locks|resources|toolchain|user_cache|kaldi|corpora/datasets)\.py"
)
"""Files that never count as a task's code: they affect no result, or do so only through a task's fields."""
_PLUMBING_PACKAGES = re.compile(r"morphgrid|pydantic|annotated_types|typing_|_distutils_hack")
_WEIGHTS = {"slovnet": ["natasha"]}
"""For a module, the distributions that hold its weights. They count too, though they are never imported."""
_SCRIPT_PART = re.compile(r"\b(?:utils|conf)/[\w-]+\.\w+")
_MODULE = re.compile(r"-m morphgrid\.([\w.]+)")
ROUTINES = "setting:OPENBLAS_CORETYPE"
_EDITED = "edited while running"
_inherited: dict[str, str] = {}
"""The versions of the modules loaded before this process was forked, and of the code behind cached files."""


def code_used(task: type, since: float) -> dict[str, str]:
    """Return the version of each piece of code that this process has used.

    A file that was edited after the time `since` gets a version that never matches, so the task runs again.
    """
    names = {f"task:{class_name(task)}"}
    for program in kaldi.programs_run:
        names.add("kaldi:")
        if program.startswith(("steps/", "conf/")):
            names.update(_script_parts(program))
    names.update(_modules(but=task.__module__))
    if "kaldi:" in names or "numpy" in imported():
        names.add(ROUTINES)
    return _versions(names, since) | _inherited


def hand_down(since: float) -> None:
    """Note the versions of the modules loaded so far, which forks will run even if the files are edited."""
    _inherited.update(_versions(_modules(), since))
    version(ROUTINES)


def inherit(versions: Mapping[str, str]) -> None:
    """Add these versions to this process's code, as it has copied from the cache the files that they made."""
    _inherited.update(versions)


def _modules(but: str = "") -> Iterator[str]:
    """Yield the morphgrid modules that this process or its children have loaded, except the module `but`."""
    loaded = list(sys.modules.items())
    ours = {name: module.__file__ for name, module in loaded if name.startswith("morphgrid.")}
    for name, source in (modules_of_children | ours).items():
        if name.startswith("morphgrid.") and source and name != but:
            relative = Path(source).resolve().relative_to(_PACKAGE).as_posix()
            if not _PLUMBING.match(relative):
                yield f"module:{relative}"


def _versions(names: Iterable[str], since: float) -> dict[str, str]:
    versions = {name: version(name) for name in sorted(names) if version(name)}
    edited = [name for name in versions if (file := _file(name)) and file.stat().st_mtime > since]
    return versions | dict.fromkeys(edited, _EDITED)


def imported() -> list[str]:
    """Return the top-level third-party modules that this process or its children have imported."""
    top_level = {name for name in (*sys.modules, *modules_of_children) if "." not in name}
    return sorted(filterfalse(_PLUMBING_PACKAGES.match, top_level - sys.stdlib_module_names))


def packages(modules: Iterable[str]) -> dict[str, str]:
    """Return the versions of the distributions that hold these modules."""
    holders = {name for top in modules for name in _distributions().get(top, []) + _WEIGHTS.get(top, [])}
    names = [f"package:{name.lower()}" for name in sorted(holders)]
    return {name: version(name) for name in names}


def merged(parts: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """Merge the versions that a task's processes used. Code on which they disagree is marked as edited."""
    versions: dict[str, str] = {}
    for part in parts:
        versions |= {name: new if versions.get(name, new) == new else _EDITED for name, new in part.items()}
    return versions


def release() -> str:
    """Return morphgrid's version."""
    return version("package:morphgrid")


def changed(versions: Mapping[str, str], *, packages: bool = True) -> list[str]:
    """Return the labels of the code that has changed. With `packages=False`, only morphgrid's files count."""
    names = [name for name in versions if packages or name.startswith(("task:", "module:", "script:"))]
    return [label(name) for name in names if version(name) != versions[name]]


def label(name: str) -> str:
    """Return the name of a piece of code as messages show it."""
    return name.partition(":")[2] or "Kaldi"


def whole_digest(task: type) -> str:
    """Return a digest of all the Python files that a task might come to use."""
    task_version = version(f"task:{class_name(task)}")
    return _digest([task_version, *map(file_digest, sorted(_PACKAGE.rglob("*.py")))])


@cache
def version(name: str) -> str:
    """Return the present version of a piece of code, or "" if it does not exist."""
    if name.startswith(("task:", "module:", "script:")):
        if not (file := _file(name)) or not file.is_file():
            return ""
        return _class_digest(file, name.rpartition(":")[2]) if name.startswith("task:") else file_digest(file)
    if name == "kaldi:":
        return kaldi_version()
    if name == ROUTINES:
        return openblas_routines()
    from importlib import metadata

    try:
        return metadata.version(name.removeprefix("package:"))
    except metadata.PackageNotFoundError:
        return ""


@cache
def _distributions() -> Mapping[str, list[str]]:
    from importlib import metadata

    return metadata.packages_distributions()


def _class_digest(file: Path, name: str) -> str:
    """Digest a module without the functions and classes that the named class cannot reach."""
    text = file.read_text(encoding="utf-8")
    body, lines = ast.parse(text).body, text.split("\n")
    defined = {node.name: node for node in body if isinstance(node, ast.ClassDef | ast.FunctionDef)}
    others = [node for other, node in defined.items() if other != name]
    used = [node for node in body if node not in others]
    for node in used:  # The list grows during the loop, until it holds everything reachable.
        # Annotations are searched as text, since they put a class that is defined further down in quotes.
        named = (defined[word] for word in re.findall(r"\w+", " ".join(_names(node))) if word in defined)
        used += [other for other in dict.fromkeys(named) if other not in used]
    parts = (part for node in used for part in (*getattr(node, "decorator_list", ()), node))
    return _digest(line for part in parts for line in lines[part.lineno - 1 : part.end_lineno])


def _names(node: ast.AST) -> Iterator[str]:
    """Yield the names that a statement uses, and the text of its annotations."""
    for part in ast.walk(node):
        if isinstance(part, ast.Name):
            yield part.id
        elif isinstance(part, ast.AnnAssign):
            yield ast.unparse(part.annotation)


def _digest(lines: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def _script_parts(script: str) -> set[str]:
    """Return a script and the files that it names. Import the modules that they run, so those count too."""
    names, waiting = set(), [script]
    while waiting:
        if (name := f"script:{waiting.pop()}") not in names and (file := _file(name)) and file.is_file():
            text = file.read_text(encoding="utf-8")
            waiting += _SCRIPT_PART.findall(text)
            names.add(name)
            for module in _MODULE.findall(text):
                import_module(f"morphgrid.{module}")
    return names


def _file(name: str) -> Path | None:
    kind, _, rest = name.partition(":")
    if kind == "task":
        spec = find_spec(rest.partition(":")[0])
        return Path(spec.origin) if spec and spec.origin else None
    return {"module": _PACKAGE / rest, "script": ROOT / rest}.get(kind)
