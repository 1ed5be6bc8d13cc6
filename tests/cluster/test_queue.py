"""Following jobs on a real Slurm whose commands fail, hang or are set to show other jobs."""

import os
import signal
from pathlib import Path

import pytest

from morphgrid.engine.pools import slurm as slurm_pool
from morphgrid.engine.pools.slurm import SlurmPool
from morphgrid.engine.pools.slurm_commands import SlurmCommands
from morphgrid.engine.task import Resources
from morphgrid.errors import MorphgridError
from morphgrid.files import write_lines

USERS_SETTINGS = {
    "SQUEUE_PARTITION": "gpu",
    "SQUEUE_NAMES": "other",
    "SQUEUE_ACCOUNT": "other",
    "SCANCEL_PARTITION": "gpu",
    "SCANCEL_STATE": "PENDING",
    "SCANCEL_INTERACTIVE": "true",
    "SBATCH_ARRAY_INX": "0-5",
    "SBATCH_WAIT": "1",
    "SBATCH_MEM_PER_CPU": "100",
    # As inside an allocation.
    "SLURM_JOB_ID": "999",
    "SLURM_NTASKS": "2",
    "SLURM_MEM_PER_CPU": "100",
    "SLURM_ARRAY_TASK_ID": "7",
}


def pool_with(gated, *profile):
    write_lines(Path("conf/slurm.yaml"), ["megabytes: 1000", *profile])
    return SlurmPool(gated.exp, None)


def calls(path):
    return len(path.read_bytes()) if path.exists() else 0


@pytest.mark.parametrize(
    ("fault", "said"),
    [('echo "squeue: error: no such plugin" >&2; exit 1', "no such plugin"), ("exec sleep 600", "no answer")],
    ids=["fails", "hangs"],
)
def test_an_squeue_that_never_works_ends_the_run_and_its_jobs(slurm, gated, program, fault, said):
    program("squeue", fault)
    before = set(slurm.queue("--states=all"))
    with pytest.raises(MorphgridError, match=f"squeue has not worked for 3 s.*{said}.*run the same command"):
        gated.run(pool_with(gated, "outage_seconds: 3"))
    assert set(slurm.queue("--states=all")) - before
    gated.until(lambda: not slurm.queue())  # The gate is shut, so only scancel can have ended them.


def test_a_run_outlasts_a_restart_of_the_controller(slurm, gated, program):
    failures = gated.folder / "failures"
    program("squeue", f'"$real" "$@" || {{ echo >>{failures}; exit 1; }}')
    run = gated.start(pool_with(gated))
    os.kill(int((slurm.folder / "slurmctld.pid").read_bytes()), signal.SIGTERM)
    try:
        gated.until(lambda: calls(failures))
    finally:
        slurm("/usr/sbin/slurmctld")
    gated.open()
    assert run.result(180) == []


def test_a_job_that_was_unlisted_and_shows_again_is_not_given_up(slurm, gated, program, monkeypatch):
    monkeypatch.setattr(slurm_pool, "_GRACE_SECONDS", 0.1)
    asked = gated.folder / "asked"
    program("squeue", f"echo >>{asked}", f'if (($(wc -l <{asked}) % 2)); then exec "$real" "$@"; fi')
    run = gated.start(pool_with(gated))
    gated.until(lambda: calls(asked) > 6 or run.done())
    gated.open()
    assert run.result(180) == []


def test_a_job_that_stays_unlisted_is_given_up_and_cancelled(slurm, gated, program, monkeypatch):
    monkeypatch.setattr(slurm_pool, "_GRACE_SECONDS", 1)
    program("squeue", "exit 0")
    (failure,) = gated.run(pool_with(gated))
    assert "left the queue without a result" in failure.cause
    gated.until(lambda: not slurm.queue())


def test_the_users_settings_neither_hide_nor_multiply_nor_spare_our_jobs(slurm, gated, monkeypatch):
    for name, value in USERS_SETTINGS.items():
        monkeypatch.setenv(name, value)
    run = gated.start(pool_with(gated))
    first, _ = slurm.queue()
    slurm("scancel", first)
    (failure,) = run.result(180)
    assert f"Slurm job {first} was cancelled" in failure.cause
    gated.until(lambda: not slurm.queue())
    assert gated.arrivals == 2


def test_the_users_partition_serves_where_the_profile_names_none(slurm, gated, monkeypatch):
    monkeypatch.setenv("SBATCH_PARTITION", "nowhere")
    gated.open()
    with pytest.raises(MorphgridError, match=r"Slurm refused .* nowhere"):
        gated.run(pool_with(gated))
    assert gated.run(pool_with(gated, "partition: main")) == []


def test_a_job_cancelled_before_it_starts_is_named(slurm, gated):
    gated.exp = gated.folder / "100%j it's"
    run = gated.start(pool_with(gated, 'sbatch: {hold: ""}'), arrivals=0)
    gated.until(lambda: slurm.queue() or run.done())
    first, second = sorted(slurm.queue())
    slurm("scontrol", "release", first)
    gated.until(lambda: gated.arrivals)
    assert (gated.exp / f"log/slurm/{first}.log").exists()
    slurm("scancel", second)
    (failure,) = run.result(180)
    assert f"Slurm job {second} was cancelled" in failure.cause
    gated.until(lambda: not slurm.queue())


def test_a_job_that_its_partition_will_never_start_is_named_once(slurm, gated, program, capsys):
    slurm("scontrol", "create", "PartitionName=short", "Nodes=localhost", "MaxTime=10")
    seen = gated.folder / "seen"
    program("squeue", f'"$real" "$@" | tee -a {seen}')
    seen.touch()
    run = gated.start(pool_with(gated, "partition: short", "minutes: 240"), arrivals=0)
    gated.until(lambda: seen.read_bytes().count(b"PartitionTimeLimit") > 4 or run.done())
    gated.open()
    slurm("scontrol", "update", "PartitionName=short", "MaxTime=240")
    assert run.result(180) == []
    said = capsys.readouterr().err
    assert said.count("may never start: its reason for waiting is PartitionTimeLimit") == 1


@pytest.mark.full
def test_a_job_that_runs_out_of_time_is_named(slurm, gated):
    (failure,) = gated.run(pool_with(gated, "minutes: 1"))
    assert "ran out of time. Raise `minutes`" in failure.cause
    gated.until(lambda: not slurm.queue())


def test_a_failed_shard_is_named_by_its_log_and_cancels_the_other(slurm, gated):
    write_lines(gated.folder / "data/train/split/2/wav.scp", ["u2 absent.wav"])
    (failure,) = gated.run(pool_with(gated))
    assert failure.log == gated.exp / "log/features.2.log"
    assert "make_features.sh failed" in failure.cause
    assert not (gated.exp / "features").exists()
    gated.until(lambda: not slurm.queue())


@pytest.mark.parametrize(
    ("can_use_one", "profile", "asks"), [(True, [], True), (False, [], False), (True, ["gpu: {}"], False)]
)
def test_only_a_task_that_can_use_a_gpu_asks_for_one(slurm, gated, can_use_one, profile, asks):
    gated.task.resources = Resources(gpu=can_use_one)
    run = gated.start(pool_with(gated, *profile), arrivals=1)
    requests = slurm("squeue", "--noheader", "--format=%b")
    gated.open()
    assert run.result(180) == []
    assert requests and ("gpu" in requests) == asks


def test_a_partition_is_asked_for_a_gpu_only_if_it_has_one(slurm):
    commands = SlurmCommands(5, "")
    assert [commands.has_gpus(name) for name in (None, "main", "other")] == [True, True, False]
