"""A real recipe on Slurm and through a launcher."""

import re
import shutil
import signal
import subprocess
import time
from collections import Counter

import pytest
from rich.console import Console

from morphgrid.engine.pools.slurm import SlurmPool
from morphgrid.engine.progress import Progress
from morphgrid.engine.scheduler import Scheduler
from morphgrid.engine.task import Source
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.files import write_lines
from morphgrid.pipeline import STAGES
from morphgrid.pipeline.acoustic.gmm import DecodeGmm

SOME = ("features/train", "features/dev", "lm/word", "decode/tri3.word", "rescore/tri3.word.kn3")


def training_on_slurm(slurm, small, tmp_path):
    run = small.copy(tmp_path / "exp")
    run.forget("am/tri2")
    process = run.start("--cmd", "slurm")
    while not (jobs := slurm.queue("--states=running", "--name=morphgrid-4")):
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.1)
    return process, jobs[0]


def test_slurm_gives_the_same_results(slurm, small, tmp_path):
    run = small.copy(tmp_path / "it's mine")
    run.forget(*SOME)
    run("--cmd", "slurm")
    assert run.results == small.results
    assert list(run.exp.glob("log/slurm/*_1.log"))
    assert (run.exp / "log/features/train.2.log").exists()
    assert (run.exp / "features/train/log/compute.2.log").stat().st_size
    archive = "features/train/split/2/feats.ark"
    assert (run.exp / archive).read_bytes() == (small.exp / archive).read_bytes()


def decode_both_sets(exp):
    """Dev and test, as two shards of one set."""
    for number, subset in enumerate(("dev", "test"), 1):
        shutil.copytree(exp / f"features/{subset}/split/1", exp / f"both/split/{number}")
    folders = {"graph": "graph/tri3.word", "model": "am/tri3", "features": "both", "transforms": "adapted"}
    shutil.copytree(exp / "fmllr/tri3/dev", exp / "adapted")
    shutil.copy(exp / "fmllr/tri3/test/trans.1", exp / "adapted/trans.2")
    arguments = {key: Source(exp / folder) for key, folder in folders.items()}
    arguments |= {"lm_weight": 25, "beam": 10, "lattice_beam": 6, "max_active": 800}
    task = DecodeGmm(**arguments)
    task.name = "decoded"
    experiment = ExperimentFolder(exp)
    with experiment.locked():
        failures = Scheduler(experiment, SlurmPool(exp, None), Progress([task], STAGES, Console())).run(
            [task]
        )
    return failures, experiment.record(task.name)


def test_shards_decode_as_jobs_of_one_array(slurm, small, tmp_path):
    exp, before = small.copy(tmp_path / "exp").exp, set(slurm.queue("--states=all"))
    failures, record = decode_both_sets(exp)
    assert not failures
    for number, subset in enumerate(("dev", "test"), 1):
        alone = exp / f"decode/tri3.word/{subset}/bare.1.gz"
        assert (exp / f"decoded/bare.{number}.gz").read_bytes() == alone.read_bytes()
    arrays = Counter(job.partition("_")[0] for job in set(slurm.queue("--states=all")) - before)
    assert sorted(arrays.values()) == [1, 2]
    # The real-time factor counts the shards' time, and not only that of the job that gathers them.
    assert record["timings"]["decoded"] == pytest.approx(record["cpu_seconds"], abs=0.3)


@pytest.mark.full
def test_slurm_gives_the_same_results_from_nothing(slurm, small, recipe_run, tmp_path):
    run = recipe_run(tmp_path / "exp")
    run("--cmd", "slurm")
    assert not slurm.queue("--states=all", "--name=morphgrid-0")  # Downloads stay on the submitting machine.
    assert run.results == small.results


def test_a_cancelled_job_is_named_with_its_log(slurm, small, tmp_path):
    process, job = training_on_slurm(slurm, small, tmp_path)
    subprocess.run(["scancel", job], check=True)
    message = process.communicate()[1]
    assert process.returncode == 1
    assert re.search(
        rf"Task am/tri2 failed: Slurm job {job} was cancelled.*\nIts log: .*am/tri2\.log", message
    )


def test_a_job_that_runs_out_of_memory_is_named(slurm, small, tmp_path):
    run = small.copy(tmp_path / "exp")
    run.forget("am/tri2")
    write_lines(tmp_path / "conf/slurm.yaml", ["megabytes: 20"])
    message = run("--cmd", "slurm", "--stop-stage", "4", status=1).stderr
    assert re.search(r"Task am/tri2 failed: Slurm job \S+ ran out of memory. Raise `megabytes`", message)


def test_interrupting_the_run_cancels_its_jobs(slurm, small, tmp_path):
    process, job = training_on_slurm(slurm, small, tmp_path)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert job in slurm.queue("--states=cancelled,completing")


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
    assert len((tmp_path / "calls").read_bytes()) - 2 == len(ran) > 5  # And two shards of features.
    assert (run.exp / "log/features/train.2.launcher.1.log").exists()
    assert "hands paths to a shell" in small("--cmd", str(launcher), status=2).stderr
