"""What every step promises, whatever it computes."""

import subprocess
from pathlib import Path

import pytest

from morphgrid import kaldi
from morphgrid.errors import MorphgridError
from morphgrid.resources import ROOT
from morphgrid.toolchain import openblas_routines

STEPS = sorted((ROOT / "steps").glob("*.sh"))


@pytest.mark.parametrize("step", STEPS, ids=lambda path: path.stem)
@pytest.mark.parametrize("arguments", [[], ["--out", "x"]])
def test_wrong_arguments_get_the_usage(step, arguments):
    result = subprocess.run([step, *arguments], capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 2
    assert f"usage: steps/{step.name}" in result.stderr


def sharded(tmp_path, body):
    for number in "123":
        (tmp_path / "split" / number).mkdir(parents=True)
    start = '. "$1/utils/jobs.sh"; nj=2; begin "$2"; use_shards "$2"'
    script = f"{start}; job() {{ {body}; }}; for_shards job job; echo end"
    return kaldi.run("bash", "-c", script, "step", ROOT, tmp_path)


def test_every_shard_runs(tmp_path):
    assert sorted(sharded(tmp_path, 'echo "$n"').split()) == [b"1", b"2", b"3", b"end"]


@pytest.mark.skipif("avx2" not in Path("/proc/cpuinfo").read_text().split(), reason="needs AVX2")
@pytest.mark.parametrize(("chosen", "routines"), [("", "Haswell"), ("nehalem", "Nehalem")])
def test_kaldi_rounds_alike_on_every_processor_with_avx2(tmp_path, monkeypatch, chosen, routines):
    monkeypatch.setenv("OPENBLAS_CORETYPE", chosen)
    if not chosen:
        monkeypatch.delenv("OPENBLAS_CORETYPE")
    assert openblas_routines() == routines
    said = sharded(tmp_path, "OPENBLAS_VERBOSE=2 gmm-info --help 2>&1")
    assert said.count(f"Core: {routines}".encode()) == 3


def test_a_failing_member_of_one_shards_pipe_fails_the_step(tmp_path):
    with pytest.raises(MorphgridError, match="gmm-info"):
        sharded(tmp_path, "if ((n == 1)); then gmm-info nothing.mdl | cat; fi; true")


def test_a_killed_member_is_blamed_on_memory(tmp_path):
    with pytest.raises(MorphgridError, match="memory"):
        sharded(tmp_path, "sh -c 'kill -9 $$' | cat")


@pytest.mark.parametrize(("stride", "each"), [(1, 500), (100, 5), (399, 2), (9000, 1)])
def test_shards_with_the_same_prompts_give_monophones_different_ones(tmp_path, stride, each):
    (tmp_path / "text").write_text("".join(f"{n}\n" for n in range(500)))
    script = f'. "$0"; for n in {{1..10}}; do sample_lines {stride} "$n" text; done'
    chosen = subprocess.check_output(["bash", "-c", script, ROOT / "utils/training.sh"], cwd=tmp_path).split()
    assert len(chosen) == 10 * each
    assert len(set(chosen)) == min(500, 10 * each)
