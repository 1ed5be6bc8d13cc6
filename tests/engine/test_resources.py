"""Cores, memory and the GPU on one machine."""

import os

import pytest

from morphgrid.engine.pools.local import LocalPool

MEGABYTES = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20


class Counting(LocalPool):
    most_at_once = 0

    def start(self, job):
        super().start(job)
        self.most_at_once = max(self.most_at_once, len(self.running))


@pytest.mark.parametrize(
    ("wishes", "at_once"),
    [
        ([{}, {}, {}], 2),
        ([{"gpu": True}, {"gpu": True}], 1),
        ([{"gpu": True}, {}], 2),
        ([{"megabytes": MEGABYTES // 2}] * 2, 2),
        ([{"megabytes": MEGABYTES // 2 + 1}] * 2, 1),
        ([{"megabytes": 2 * MEGABYTES}], 1),
    ],
    ids=["cores", "two for the GPU", "one for the GPU", "memory for both", "memory for one", "for none"],
)
def test_tasks_run_together_only_as_far_as_they_fit(toys, tmp_path, wishes, at_once):
    pool = Counting(2)
    toys.run(tmp_path, pool, *(toys.named(f"task{n}", toys.Look(), **own) for n, own in enumerate(wishes)))
    assert pool.most_at_once == at_once


@pytest.mark.parametrize(("wanted", "given"), [(3, 3), (32, 4)])
def test_idle_cores_are_lent_up_to_what_a_task_can_use(toys, tmp_path, wanted, given):
    many, one = toys.named("many", toys.Look(awaited=given), cores=wanted), toys.named("one", toys.Look())
    seen = toys.run(tmp_path, LocalPool(4), many, one)
    assert (seen["many"]["cores"], seen["one"]["cores"]) == (given, 1)
