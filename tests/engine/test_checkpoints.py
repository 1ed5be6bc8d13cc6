import multiprocessing
import shutil
from pathlib import Path

import pytest

from morphgrid.engine.pools.local import LocalPool


@pytest.fixture
def interrupted(toys, tmp_path):
    """A task whose run got kill -9 after the task had written its checkpoint. Its next try will finish."""
    task = toys.named("model", toys.Train(gate=str(tmp_path / "gate")))
    run = multiprocessing.get_context("fork").Process(
        target=toys.run, args=(tmp_path / "exp", LocalPool(1), task)
    )
    run.start()
    toys.until((tmp_path / "gate.reached").exists)
    run.kill()
    run.join()
    (tmp_path / "gate").touch()
    return task


def tries(toys, task):
    return toys.run(Path(task.gate).with_name("exp"), LocalPool(1), task)["model"]["tries"]


def test_a_checkpoint_survives_kill_9_and_goes_when_the_task_succeeds(toys, interrupted, tmp_path):
    assert tries(toys, interrupted) == 2
    assert not list((tmp_path / "exp/.morphgrid/checkpoints").iterdir())
    shutil.rmtree(tmp_path / "exp/model")
    assert tries(toys, interrupted) == 1


def test_a_checkpoint_is_not_offered_to_other_settings(toys, interrupted):
    interrupted.rate = 0.2
    assert tries(toys, interrupted) == 1


def test_a_checkpoint_is_not_offered_to_other_code(toys, interrupted, tmp_path, monkeypatch):
    edited = Path(toys.__file__).read_text(encoding="utf-8").replace("rate: float", "rate: float | int")
    (tmp_path / "toy_tasks.py").write_text(edited, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    assert tries(toys, interrupted) == 1
