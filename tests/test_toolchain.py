import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from morphgrid.errors import UserError
from morphgrid.resources import ROOT
from morphgrid.toolchain import activate, kaldi_version

SYSTEM_PATH = "/usr/bin:/bin"
NO_FLOCK = "import fcntl\ndef refuse(*_): raise OSError(38, 'Function not implemented')\nfcntl.flock = refuse"


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "my checkout")


def copy_checkout(folder):
    for name in ("conf", "utils"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("path.sh", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture
def source_build(tmp_path):
    """The real programs in the layout of a source build."""
    for folder, program in {"src/gmmbin": "gmm-est", "tools/openfst/bin": "fstcompile"}.items():
        (tmp_path / "my kaldi" / folder).mkdir(parents=True)
        shutil.copy(shutil.which(program), tmp_path / "my kaldi" / folder)
    return tmp_path / "my kaldi"


def bash(script, *arguments, **env):
    env = {"PATH": SYSTEM_PATH, "HOME": "/nonexistent"} | {key: str(value) for key, value in env.items()}
    command = ["bash", "-euc", script, "bash", *arguments]
    return subprocess.run(command, env=env, cwd="/", capture_output=True, encoding="utf-8", check=False)


def test_sourcing_twice_adds_the_tools_once_and_keeps_the_locale(checkout):
    result = bash('. "$1/path.sh"; . "$1/path.sh"; echo "$PATH ${LC_ALL-unset}"', checkout)
    assert result.stdout == f"{checkout}/tools/python/bin:{checkout}/tools/kaldi/bin:{SYSTEM_PATH} unset\n"


def test_one_checkouts_default_python_is_not_a_choice_for_another(checkout, tmp_path):
    other = copy_checkout(tmp_path / "other")
    result = bash('. "$1/path.sh"; . "$2/path.sh"; echo "$MORPHGRID_PYTHON"', checkout, other)
    assert result.stdout == f"{other}/tools/python/bin/python\n"


def test_a_chosen_python_keeps_its_tools_in_the_cache(checkout):
    script = '. "$1/path.sh"; . "$1/path.sh"; echo "$MORPHGRID_PYTHON $MORPHGRID_KALDI"'
    result = bash(script, checkout, MORPHGRID_PYTHON=sys.executable, XDG_CACHE_HOME="/cache")
    assert result.stdout.startswith(f"{sys.executable} /cache/morphgrid/")


def test_a_chosen_python_and_kaldi_need_no_set_up(checkout, source_build):
    script = '"$1/utils/setup.sh"; . "$1/path.sh"; command -v fstcompile'
    result = bash(script, checkout, MORPHGRID_PYTHON=sys.executable, KALDI_ROOT=source_build)
    assert (result.stdout, result.stderr) == (f"{source_build}/tools/openfst/bin/fstcompile\n", "")
    assert not (checkout / "tools").exists()


@pytest.mark.parametrize("variable", ["KALDI_ROOT", "MORPHGRID_PYTHON"])
def test_a_wrong_setting_is_the_users_mistake(checkout, tmp_path, variable):
    result = bash('"$1/utils/setup.sh"', checkout, **{variable: tmp_path / "absent"})
    assert result.returncode == 2
    assert f"{variable}={tmp_path}/absent" in result.stderr


def stand_in(folder, name, script):
    """A PATH on which `name` is this script."""
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
    (folder / name).chmod(0o755)
    return f"{folder}:{SYSTEM_PATH}"


@pytest.mark.parametrize(
    ("program", "script", "found"),
    [
        ("uname", "echo Linux aarch64", "Linux aarch64"),
        ("uname", "echo Darwin x86_64", "Darwin x86_64"),
        ("getconf", "echo glibc 2.27", "glibc 2.27"),
        ("getconf", "echo glibc 2.9", "glibc 2.9"),
        ("getconf", "exit 1", "no glibc"),
    ],
)
def test_a_system_without_wheels_is_refused_before_anything_is_installed(checkout, program, script, found):
    result = bash('"$1/utils/setup.sh"', checkout, PATH=stand_in(checkout / "bin", program, script))
    assert result.returncode == 2
    assert re.search(f"needs Linux on x86-64 with glibc 2.28 or newer, and this is .*{found}", result.stderr)
    assert not (checkout / "tools").exists()


def begin_set_up(checkout, customize):
    """Run set-up up to its first change, with every Python changed by the code `customize`."""
    (checkout / "sitecustomize.py").write_text(customize, encoding="utf-8")
    path = stand_in(checkout / "bin", "getconf", "echo glibc 2.28")
    # That change is an rm. This one stops set-up there, and shows which locks it holds.
    stand_in(checkout / "bin", "rm", f'ls -A "{checkout}/tools"; exit 1')
    stand_in(checkout / "bin", "python3", f'exec "{sys.executable}" "$@"')
    return bash('"$1/utils/setup.sh"', checkout, PATH=path, PYTHONPATH=checkout)


@pytest.mark.parametrize(("minor", "accepted"), [(10, False), (11, True), (14, True), (15, False)])
def test_only_pythons_with_wheels_are_accepted(checkout, minor, accepted):
    result = begin_set_up(checkout, f"import sys; sys.version_info = (3, {minor}, 0)")
    assert ("installing Python packages" in result.stderr) == accepted
    assert ("needs CPython 3.11 to 3.14" in result.stderr) != accepted


def test_set_up_locks_by_a_folder_where_there_is_no_flock(checkout):
    busy = checkout / "tools/.busy"
    assert ".busy" in begin_set_up(checkout, NO_FLOCK).stdout
    assert not busy.exists()
    busy.mkdir()
    second = begin_set_up(checkout, NO_FLOCK)
    assert second.returncode == 2
    assert re.fullmatch(
        f"setup: another set-up .* no flock .* remove {re.escape(str(busy))}\n", second.stderr
    )
    assert busy.exists()


def test_activate_finds_kaldi_root(monkeypatch, source_build):
    monkeypatch.setenv("PATH", SYSTEM_PATH)
    monkeypatch.setenv("KALDI_ROOT", str(source_build))
    with pytest.raises(UserError, match="Kaldi is not installed"):
        kaldi_version()
    activate(install=True)
    assert shutil.which("gmm-est") == f"{source_build}/src/gmmbin/gmm-est"


def test_a_conda_build_is_named_by_its_package(monkeypatch, source_build):
    (source_build / "src/conda-meta").mkdir()
    for name in ("kaldi-5.5.1172-cpu_h5f874f2_5", "kaldi-extras-1-0"):
        (source_build / f"src/conda-meta/{name}.json").touch()
    monkeypatch.setenv("PATH", str(source_build / "src/gmmbin"))
    assert kaldi_version() == "kaldi-5.5.1172-cpu_h5f874f2_5"


def test_a_source_builds_version_follows_its_commit_and_not_its_place(monkeypatch, source_build):
    def version(root):
        monkeypatch.setenv("PATH", str(root / "src/gmmbin"))
        return kaldi_version()

    before = version(source_build)
    moved = source_build.rename(source_build.with_name("moved"))
    assert version(moved) == before
    (moved / "src/base").mkdir()
    (moved / "src/base/version.h").write_bytes(b'#define KALDI_GIT_HEAD "1f"')
    assert version(moved) != before


def test_every_dependency_is_pinned_by_name_and_number():
    lines = (ROOT / "conf/constraints.txt").read_text(encoding="utf-8").splitlines()
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", line) for line in lines)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]

    def names(requirements):
        return {re.split(r"[^\w.-]", line)[0].lower().replace("_", "-") for line in requirements}

    for requirements in (project["dependencies"], *project["optional-dependencies"].values()):
        assert names(requirements) <= names(lines)


@pytest.mark.parametrize(
    ("spec", "status", "said"),
    [("sctk[", 1, "sctk["), pytest.param("sctk ==2.4.12", 0, "sctk-2.4.12", marks=pytest.mark.full)],
)
def test_a_crash_at_pythons_shutdown_cannot_change_how_an_install_ends(tmp_path, spec, status, said):
    (tmp_path / "specs").write_text(f"sctk {spec}\n", encoding="utf-8")
    # Rattler's threads crash a shutdown only now and then; this crashes every one.
    (tmp_path / "sitecustomize.py").write_bytes(b"import atexit, os; atexit.register(os.abort)")
    command = [sys.executable, ROOT / "utils/install_conda.py", tmp_path / "specs", tmp_path / "sctk"]
    env = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUNBUFFERED": ""}
    result = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == status
    assert said in result.stdout + result.stderr
    assert (tmp_path / "sctk/bin/sclite").exists() == (status == 0)


def install_sctk(folder, customize):
    (folder / "sitecustomize.py").write_text(customize, encoding="utf-8")
    command = [
        sys.executable,
        ROOT / "utils/install_conda.py",
        ROOT / "conf/conda-specs.txt",
        folder / "sctk",
    ]
    env = os.environ | {"PYTHONPATH": str(folder), "RATTLER_CACHE_DIR": str(folder / "lustre")}
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def test_an_install_with_no_folder_to_lock_says_what_to_do(tmp_path):
    result = install_sctk(tmp_path, NO_FLOCK)
    assert result.returncode == 1
    assert re.search(r"needs flock.*lustre.* Set TMPDIR", result.stderr)


@pytest.mark.full
def test_an_install_avoids_a_cache_without_flock(tmp_path):
    only_there = "fcntl.flock = lambda f, _: 'lustre' in os.readlink(f'/dev/fd/{f.fileno()}') and refuse()"
    assert install_sctk(tmp_path, f"import os\n{NO_FLOCK}\n{only_there}").returncode == 0
    assert not list((tmp_path / "lustre").iterdir())
    assert b"sclite" in subprocess.run(tmp_path / "sctk/bin/sclite", capture_output=True, check=False).stderr


@pytest.mark.full
def test_set_up_survives_a_kill_a_rival_and_a_move(checkout):
    shutil.copytree(ROOT / "python", checkout / "python")
    for name in ("local", "recipes", "steps"):
        (checkout / name).mkdir()
    for name in ("README.md", "run.sh"):
        (checkout / name).touch()
    env = {key: value for key, value in os.environ.items() if not key.startswith(("MORPHGRID", "KALDI"))}

    def start(root):
        pipe = subprocess.PIPE
        return subprocess.Popen(root / "utils/setup.sh", env=env, stderr=pipe, text=True, process_group=0)

    def imported_from(root):
        script = '. "$1/path.sh"; gmm-est --help; python -c "import morphgrid; print(morphgrid.__file__)"'
        return Path(bash(script, root).stdout.strip())

    with start(checkout) as killed:
        assert any("kaldi" in line for line in killed.stderr)
        os.killpg(killed.pid, 9)
    rivals = [start(checkout), start(checkout)]
    messages = "".join(rival.communicate()[1] for rival in rivals)
    assert [rival.returncode for rival in rivals] == [0, 0]
    assert messages.count("installing Python") == messages.count("installing kaldi") == 1
    assert imported_from(checkout).is_relative_to(checkout)
    assert start(checkout).communicate()[1] == ""

    moved = checkout.rename(checkout.with_name("moved"))
    assert "installing Python" in start(moved).communicate()[1]
    assert imported_from(moved).is_relative_to(moved)
