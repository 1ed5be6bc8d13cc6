import os
import re
import shutil
import signal
import subprocess
import time

import pytest

from morphgrid.files import write_lines
from morphgrid.resources import ROOT

SOME = ("features/dev", "lm/word", "decode/tri3.word", "rescore/tri3.word.kn3")


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    if os.geteuid() != 0 or not shutil.which("slurmctld", path="/usr/sbin"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs root, slurm-wlm and munge")
    folder = tmp_path_factory.mktemp("slurm")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
        try:
            subprocess.run([ROOT / "utils/test_slurm.sh", "start", folder], check=True)
            yield
        finally:
            subprocess.run([ROOT / "utils/test_slurm.sh", "stop", folder], check=True)


def queue(*options):
    return subprocess.check_output(
        ["squeue", "--noheader", "--array", "--format=%i", *options], encoding="utf-8"
    ).split()


def training_on_slurm(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    run.forget("am/tri2")
    process = run.start("--cmd", "slurm")
    while not (jobs := queue("--states=running", "--name=morphgrid-4")):
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.1)
    return process, jobs[0]


def test_slurm_gives_the_same_results(slurm, small, tmp_path):
    run = small.copy(tmp_path / "it's mine")
    run.forget(*SOME)
    run("--cmd", "slurm")
    assert run.results == small.results
    assert any("_" in job for job in queue("--states=completed"))


@pytest.mark.full
def test_slurm_gives_the_same_results_from_nothing(slurm, small, recipe_run, tmp_path):
    run = recipe_run(tmp_path / "exp")
    run("--cmd", "slurm")
    assert run.results == small.results


def test_a_cancelled_job_is_named_with_its_log(slurm, small, tmp_path):
    process, job = training_on_slurm(small, tmp_path)
    subprocess.run(["scancel", job], check=True)
    message = process.communicate()[1]
    assert process.returncode == 1
    assert re.search(
        rf"Task am/tri2 failed: Slurm job {job} was cancelled.*\nIts log: .*am/tri2\.log", message
    )


def test_interrupting_the_run_cancels_its_jobs(slurm, small, tmp_path):
    process, job = training_on_slurm(small, tmp_path)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert job in queue("--states=cancelled,completing")


def test_a_wrong_partition_is_the_users_mistake(slurm, small, tmp_path):
    run = small.copy(tmp_path / "exp")
    run.forget("report")
    write_lines(tmp_path / "conf/slurm.yaml", ["partition: nowhere"])
    assert "Slurm refused" in run("--cmd", "slurm", status=2).stderr


def test_a_launcher_of_kaldis_kind_gives_the_same_results(small, tmp_path):
    """Like run.pl and queue.pl, this one hands its command to a shell."""
    launcher = tmp_path / "launch"
    body = [
        "[[ $1 == --mem && $3 == JOB=1:1 ]] || exit",
        f"echo >>{tmp_path}/calls",
        'env -i bash -c "${*:5}" >"${4//JOB/1}" </dev/null',
    ]
    write_lines(launcher, ["#!/usr/bin/env bash", *body])
    launcher.chmod(0o755)
    run = small.copy(tmp_path / "exp")
    run.forget(*SOME)
    ran = re.findall(r"\d+/\d+: (\S+),", run("--cmd", f"{launcher} --mem 4G").stderr)
    assert run.results == small.results
    assert len((tmp_path / "calls").read_bytes()) == len(ran) > 5
    assert "hands paths to a shell" in small("--cmd", str(launcher), status=2).stderr
