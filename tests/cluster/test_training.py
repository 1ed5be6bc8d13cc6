"""The alignment passes of training, as jobs of their own."""

from pathlib import Path

from rich.console import Console

from morphgrid.engine.pools.launcher import LauncherPool
from morphgrid.engine.pools.slurm import SlurmPool
from morphgrid.engine.progress import Progress
from morphgrid.engine.scheduler import Scheduler
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.files import write_lines
from morphgrid.pipeline import STAGES, folders
from morphgrid.pipeline.acoustic.gmm import TrainGmm

KINDS = {"features": folders.Features, "lang": folders.Lang, "previous": folders.AcousticModel}


def assert_trained_alike(small, name, exp, pool):
    """Train one of the small run's models again in `exp`, and compare every file."""
    record = small.record(name)
    inputs = {key: KINDS[key](small.exp / own["$task"]) for key in KINDS if (own := record["fields"][key])}
    task = TrainGmm(**record["fields"] | inputs)
    task.name = name
    experiment = ExperimentFolder(exp)
    with experiment.locked():
        assert not Scheduler(experiment, pool, Progress([task], STAGES, Console(quiet=True))).run([task])
    ours, theirs = (own["files"] for own in (experiment.record(name), record))
    assert {file: entry[3] for file, entry in ours.items()} == {
        file: entry[3] for file, entry in theirs.items()
    }
    assert (exp / name / "log/align.2.log").stat().st_size


def test_a_node_with_fewer_cores_than_shards_hands_out_its_alignments(slurm, small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(Path("conf/slurm.yaml"), ["cores: 1"])
    before = set(slurm.queue("--states=all"))
    assert_trained_alike(small, "am/tri3", tmp_path / "exp", SlurmPool(tmp_path / "exp", None))
    # Each of three alignment passes has a job for each of two shards, and a leading job before and after.
    assert len(set(slurm.queue("--states=all")) - before) == 3 * 2 + 4


def test_every_job_of_a_training_may_run_twice_at_once(small, tmp_path, program):
    program("twice", '"${@:3}" & "${@:3}"', "wait")
    assert_trained_alike(small, "am/tri2", tmp_path / "exp", LauncherPool("twice", tmp_path / "exp", 2))


def test_monophones_hand_out_the_alignment_of_all_the_speech(small, tmp_path, program):
    program("once", f"echo >>{tmp_path}/calls", '"${@:3}"')
    assert_trained_alike(small, "am/mono", tmp_path / "exp", LauncherPool("once", tmp_path / "exp", 2))
    assert len((tmp_path / "calls").read_bytes()) == 4
