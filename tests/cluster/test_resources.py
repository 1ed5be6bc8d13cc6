"""What a task asks of a real Slurm."""

from pathlib import Path

from morphgrid.engine.pools.slurm import SlurmPool
from morphgrid.files import write_lines


def test_a_job_gets_what_its_task_and_its_stage_ask_for(slurm, toys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    slurm("scontrol", "create", "PartitionName=cards", "Nodes=localhost")
    profile = ["cores: 2", "megabytes: 500", "minutes: 30", "gpu: {partition: cards}"]
    write_lines(Path("conf/slurm.yaml"), [*profile, "stages: {4: {cores: 4, megabytes: 900, minutes: 45}}"])
    cases = {
        "plain": ({}, (1, "500", "main", "30:00")),
        "wide": ({"cores": 32}, (2, "500", "main", "30:00")),
        "large": ({"megabytes": 700}, (1, "700", "main", "30:00")),
        "gpu": ({"gpu": True}, (1, "500", "cards", "30:00")),
        "training": ({"stage": 4, "cores": 32}, (4, "900", "main", "45:00")),
        "narrow_training": ({"stage": 4}, (1, "900", "main", "45:00")),
    }
    tasks = [toys.named(name, toys.Look(), **wishes) for name, (wishes, _) in cases.items()]
    for name, seen in toys.run(tmp_path / "exp", SlurmPool(tmp_path / "exp", None), *tasks).items():
        limit = slurm("squeue", "--noheader", "--states=all", "--format=%l", "--job", seen["SLURM_JOB_ID"])
        given = seen["cores"], seen["SLURM_MEM_PER_NODE"], seen["SLURM_JOB_PARTITION"], limit.strip()
        assert given == cases[name][1], name
        assert seen["SLURM_CPUS_PER_TASK"] == str(seen["cores"])


def test_a_task_asks_for_the_memory_that_its_inputs_need(slurm, toys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = toys.named("first", toys.Look(), cores=2)
    second = toys.named("second", toys.LookAfter(earlier=first), megabytes=1500)
    seen = toys.run(tmp_path / "exp", SlurmPool(tmp_path / "exp", None), first, second)
    assert [own["SLURM_MEM_PER_NODE"] for own in seen.values()] == ["4000", "4500"]


def test_a_stages_least_memory_gives_way_to_a_task_that_needs_more(slurm, toys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(Path("conf/slurm.yaml"), ["megabytes: 500", "stages: {6: {least_megabytes: 800}}"])
    tasks = [toys.named(f"of_{size}", toys.Look(), stage=6, megabytes=size) for size in (0, 1200)]
    seen = toys.run(tmp_path / "exp", SlurmPool(tmp_path / "exp", None), *tasks)
    assert [own["SLURM_MEM_PER_NODE"] for own in seen.values()] == ["800", "1200"]
