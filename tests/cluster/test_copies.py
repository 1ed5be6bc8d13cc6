"""However often a job is started, what is published is the whole work of one copy."""

import subprocess

import pytest

from morphgrid.engine import outcomes
from morphgrid.engine.pools.launcher import LauncherPool
from morphgrid.engine.pools.local import LocalPool
from morphgrid.engine.pools.slurm import SlurmPool


def assert_as_a_local_run_makes_it(gated):
    assert gated.run(LocalPool(1), gated.folder / "plain") == []
    assert gated.files()["feats.scp"].startswith(b"u1 features/split/1/feats.ark:")
    assert gated.files() == gated.files(gated.folder / "plain")


def test_a_node_with_two_threads_a_core_starts_each_job_once(slurm, gated, monkeypatch):
    monkeypatch.setenv("SRUN_CPUS_PER_TASK", "1")
    gated.open()
    assert gated.run(SlurmPool(gated.exp, None)) == []
    assert gated.arrivals == 2
    assert_as_a_local_run_makes_it(gated)


def test_a_requeued_shard_starts_afresh(slurm, gated):
    run = gated.start(SlurmPool(gated.exp, None))
    job = slurm.queue("--states=running")[0]
    slurm("scontrol", "requeue", job)
    gated.until(lambda: job in slurm.queue("--states=pending"))
    slurm("scontrol", "update", f"job={job}", "StartTime=now+2")  # Slurm would hold it for two minutes.
    gated.until(lambda: gated.arrivals == 3 or run.done())
    gated.open()
    assert run.result(180) == []
    assert_as_a_local_run_makes_it(gated)


def test_a_job_that_sbatch_queued_without_saying_so_does_no_harm(slurm, gated, program):
    lost = 'echo "sbatch: error: Socket timed out on send/recv operation" >&2; exit 1'
    program("sbatch", '"$real" "$@" || exit', f"if mkdir {gated.folder}/once; then {lost}; fi")
    run = gated.start(SlurmPool(gated.exp, None), arrivals=4)
    gated.open()
    assert run.result(180) == []
    assert_as_a_local_run_makes_it(gated)
    gated.until(lambda: not slurm.queue())


def test_two_copies_of_every_job_at_once_give_the_files_of_one(gated, program):
    program("twice", '"${@:3}" & "${@:3}"', "wait")
    run = gated.start(LauncherPool("twice", gated.exp, 2), arrivals=4)
    gated.open()
    assert run.result(180) == []
    assert gated.arrivals == 4
    assert_as_a_local_run_makes_it(gated)


def test_a_copy_that_starts_after_its_job_has_ended_changes_nothing(gated):
    class Repeating(LocalPool):
        runs_shards = True

        def wait(self):
            job, ending = super().wait()
            subprocess.run(["bash", job.script], check=True)
            return job, ending

    gated.open()
    assert gated.run(Repeating(1)) == []
    assert gated.arrivals == 2
    assert_as_a_local_run_makes_it(gated)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("feats.scp", lambda path: path.unlink()),
        ("cmvn.ark", lambda path: path.write_bytes(bytes(path.stat().st_size))),
        ("stray", lambda path: path.touch()),
        ("scratch/scp.2", lambda path: path.write_bytes(path.read_bytes().replace(b"raw.2", b"./raw.2"))),
    ],
    ids=["lost", "changed", "added", "changed in a shard"],
)
def test_a_folder_that_differs_from_its_listing_does_not_replace_the_published_one(gated, name, damage):
    class Damaging(LocalPool):
        runs_shards = name.startswith("scratch")

        def start(self, job):
            if job.folder.name == "0" and self.runs_shards:  # The run has accepted the shards by now.
                damage(gated.exp / outcomes.read_outcome(job.folder.with_name("2"))["out"] / name)
            super().start(job)

        def wait(self):
            job, ending = super().wait()
            if not self.runs_shards:
                damage(gated.exp / outcomes.read_outcome(job.folder)["out"] / name)
            return job, ending

    gated.open()
    assert gated.run(LocalPool(1)) == []
    before = gated.files()
    gated.task.cepstra = 12
    (failure,) = gated.run(Damaging(1))
    assert f"its file {name} was lost, added or changed" in failure.cause
    assert gated.files() == before


def test_the_first_success_stands_against_later_successes_and_failures(tmp_path):
    outcomes.report_failure(tmp_path, {"error": "early"})
    assert outcomes.report_success(tmp_path, {"out": "first"})
    assert not outcomes.report_success(tmp_path, {"out": "second"})
    outcomes.report_failure(tmp_path, {"error": "late"})
    assert outcomes.read_outcome(tmp_path) == {"out": "first"}
