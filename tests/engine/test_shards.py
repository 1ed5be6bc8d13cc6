"""A Python task's shards, on one machine's cores and as jobs of their own."""

import pytest

from morphgrid.corpora.text_formats.reading import NotProseError
from morphgrid.engine.pools.local import LocalPool
from morphgrid.engine.shards import OnCores
from morphgrid.errors import UserError
from morphgrid.files import read_json


class Nodes(LocalPool):
    runs_shards = True


@pytest.mark.parametrize(
    ("pool", "cores", "per_job", "others"),
    [(LocalPool, 1, 1, 0), (LocalPool, 2, 1, 2), (Nodes, 1, 2, 3), (Nodes, 1, 5, 0)],
    ids=["one core", "two cores", "three jobs", "too few for a second job"],
)
def test_shards_give_the_same_wherever_they_run(toys, tmp_path, pool, cores, per_job, others):
    task = toys.named("squares", toys.Square(count=5, cores=cores, per_job=per_job), cores=cores)
    seen = toys.run(tmp_path, pool(2), task)["squares"]
    assert seen == {"results": [0, 1, 4, 9, 16, 1, 2, 3], "others": others}
    record = read_json(tmp_path / ".morphgrid/records/squares.json")
    assert list(record["files"]) == ["seen.json"]
    assert "module:grouping.py" in record["code"]
    assert record["peak_megabytes"] > 200 * cores  # A process holds two ballasts for a moment.
    assert not list(tmp_path.rglob("*.pickle"))


@pytest.mark.parametrize(
    ("pool", "cores", "fault", "message"),
    [
        (LocalPool, 2, "error", "3 is wrong"),
        (Nodes, 1, "error", "3 is wrong"),
        (LocalPool, 2, "kill", "memory"),
    ],
)
def test_a_shards_failure_is_the_tasks(toys, tmp_path, pool, cores, fault, message):
    task = toys.named("squares", toys.Square(count=5, cores=cores, per_job=3, fault=fault), cores=cores)
    with pytest.raises(AssertionError, match=message):
        toys.run(tmp_path, pool(2), task)


def test_results_stay_in_order_and_few_shards_are_read_ahead_while_cores_come_and_go():
    cores, read = iter([1, 3, 3, 3, 1, 2, 2, 3, 1, 2]), []
    shards = (read.append(number) or number for number in range(10))
    for number, result in enumerate(OnCores(cores.__next__).run(lambda shard: -shard, shards, 1)):
        assert result == -number and len(read) <= number + 4
    assert number == 9


def test_an_error_with_arguments_of_its_own_reaches_the_task_as_the_users():
    def refuse(shard):
        raise NotProseError(shard, "a picture")

    with pytest.raises(UserError, match="a: this seems to be a picture"):
        list(OnCores(lambda: 2).run(refuse, "ab", 1))
