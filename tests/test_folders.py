import random

import pytest

from morphgrid.files import write_lines
from morphgrid.folders import by_real_place, visible_files


@pytest.mark.parametrize("seed", range(20))
def test_whatever_the_links_each_file_is_kept_once_under_its_own_name(tmp_path, seed):
    rng, folders = random.Random(seed), [tmp_path]
    for number in range(8):
        folders.append(rng.choice(folders) / f"m{number}")
    for folder in folders:
        write_lines(folder / "file", [])
    links = [rng.choice(folders) / f"{rng.choice('az')}{number}" for number in range(12)]
    for link in links:
        link.symlink_to(rng.choice(folders))
    listed = visible_files(tmp_path)
    assert {link / "file" for link in links} <= set(listed)
    assert sorted(by_real_place(listed).values()) == sorted(folder / "file" for folder in folders)


def test_folders_that_all_link_to_each_other_are_not_walked_in_every_order(tmp_path):
    names = list("abcdefghijkl")
    for name in names:
        write_lines(tmp_path / name / "file", [])
        for other in names:
            (tmp_path / name / other).symlink_to(f"../{other}")
    assert len(visible_files(tmp_path)) < len(names) ** 3
