import re
import shutil
import struct
import subprocess
import sys

import pytest

from morphgrid.corpora.archives import unpack
from morphgrid.corpora.datasets import DATASETS, download, find
from morphgrid.errors import MorphgridError, UserError
from morphgrid.files import write_lines
from morphgrid.resources import ROOT


def names(folder):
    return [path.name for path in folder.iterdir()]


def run(*command, cwd):
    return subprocess.check_output(command, cwd=cwd, encoding="utf-8").strip()


@pytest.fixture(autouse=True)
def local_git_only(monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")


@pytest.fixture
def apt_source(tmp_path, monkeypatch):
    """Real apt with no index yet, one broken source, and one with a tiny fortunes-ru, which is returned."""
    tree, pool, empty = tmp_path / "tree", tmp_path / "pool", tmp_path / "empty"
    for folder in (tree / "DEBIAN", tree / "usr", pool, empty):
        folder.mkdir(parents=True)
    control = "Package: fortunes-ru\nVersion: 1\nArchitecture: all\nMaintainer: x\nDescription: x\n"
    (tree / "DEBIAN/control").write_text(control, encoding="utf-8")
    (tree / "usr/saying").write_text("Тише едешь", encoding="utf-8")
    package = pool / "package.deb"
    run("dpkg-deb", "--nocheck", "--build", tree, package, cwd=tmp_path)
    checksum = run("sha256sum", package.name, cwd=pool).split()[0]
    (pool / "Packages").write_text(
        f"{control}Filename: ./package.deb\nSize: {package.stat().st_size}\nSHA256: {checksum}\n",
        encoding="utf-8",
    )
    (tmp_path / "sources.list").write_text(
        f"deb [trusted=yes] copy:{tmp_path}/gone ./\ndeb [trusted=yes] copy:{pool} ./\n", encoding="utf-8"
    )
    (tmp_path / "apt.conf").write_text(
        f'Dir::Etc "{tmp_path}"; Dir::State::Lists "{empty}"; Acquire::Retries::Delay "false";',
        encoding="utf-8",
    )
    monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
    return package


def test_every_open_set_has_a_script_and_every_script_a_set():
    scripts = {script.stem for script in (ROOT / "local").glob("*.sh")}
    assert scripts == {name for name, dataset in DATASETS.items() if dataset.program}


@pytest.mark.parametrize("file", ["set/a.txt", "set.tar.xz", "set.tar", "set.deb", "set_0.5+dfsg-6_all.deb"])
def test_a_set_is_found_in_each_form(tmp_path, file):
    (tmp_path / "set").mkdir()
    (tmp_path / file).touch()
    assert find("set", tmp_path) == tmp_path / file.split("/")[0]


def test_lookalikes_are_not_the_set(tmp_path):
    for file in ("set.tar.gz.part", "set.tar.gz.sha256", "set-ru_1_all.deb", "subset.tar"):
        (tmp_path / file).touch()
    assert find("set", tmp_path) is None
    assert find("set", tmp_path / "absent") is None


def test_two_versions_of_a_package_are_ambiguous(tmp_path):
    for file in ("set_1_all.deb", "set_2_all.deb"):
        (tmp_path / file).touch()
    with pytest.raises(UserError, match="Keep only one"):
        find("set", tmp_path)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("globalphone-pl", "ELRA"),
        ("my-corpus", "my-corpus/ or"),
        ("festvox-ru", "festvox-ru_<version>_all.deb"),
        ("ruslit", "no git"),
    ],
)
def test_what_cannot_be_downloaded_says_where_to_put_it(tmp_path, monkeypatch, name, advice):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match=advice) as error:
        download(name, tmp_path / "exp", tmp_path / "data")
    assert str(tmp_path / "data") in str(error.value)
    assert not list(tmp_path.iterdir())


def test_an_interrupted_download_is_redone_despite_a_broken_source(tmp_path, apt_source):
    data = tmp_path / "my data"
    (data / ".fortunes-ru.partial").mkdir(parents=True)
    (data / ".fortunes-ru.partial/fortunes-ru_0_all.deb").write_bytes(b"!<ar")
    package = download("fortunes-ru", data)
    assert package == find("fortunes-ru", data)
    assert package.read_bytes() == apt_source.read_bytes()
    unpack(package, tmp_path / "out")
    assert (tmp_path / "out/usr/saying").read_text(encoding="utf-8") == "Тише едешь"


def test_a_package_with_the_wrong_checksum_is_not_kept(tmp_path, apt_source):
    apt_source.write_bytes(apt_source.read_bytes()[::-1])
    with pytest.raises(MorphgridError, match="Downloading fortunes-ru failed"):
        download("fortunes-ru", tmp_path / "data")
    assert names(tmp_path / "data") == [".fortunes-ru.lock"]


def test_a_repository_is_taken_at_its_pinned_commit(tmp_path):
    upstream = tmp_path / "upstream"
    (upstream / "tei").mkdir(parents=True)
    git = ["git", "-c", "user.name=x", "-c", "user.email=x@x", "-c", "commit.gpgsign=false"]
    run(*git, "init", "-q", cwd=upstream)
    for text in (b"pinned\n", b"later\n"):
        (upstream / "tei/play.xml").write_bytes(text)
        (upstream / "README").write_bytes(text)
        run(*git, "add", ".", cwd=upstream)
        run(*git, "commit", "-qm", "x", cwd=upstream)
    pinned = run(*git, "rev-parse", "HEAD~", cwd=upstream)
    run(ROOT / "utils/download_commit.sh", upstream.as_uri(), pinned, "tei", "my data/set", cwd=tmp_path)
    assert names(tmp_path / "my data") == ["set"]
    assert names(tmp_path / "my data/set") == ["tei"]
    assert (tmp_path / "my data/set/tei/play.xml").read_bytes() == b"pinned\n"


UD = [
    f"{bank}-ud-{part}.conllu"
    for bank in ("pl_lfg", "pl_pdb", "ru_gsd", "ru_taiga")
    for part in ("dev", "test")
]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("eltec-pol", ["level1/a.xml"]),
        ("poldracor", ["tei/a.xml"]),
        ("rusdracor", ["tei/a.xml"]),
        ("kwjp", ["samples/1_sample.json"]),
        ("nemo", ["data.tsv", "samples/a.wav"]),
        ("cv-sample", ["pl/validated.tsv", "ru/clips/a.mp3", "ru/validated.tsv"]),
        ("ud", UD),
    ],
)
def test_a_script_leaves_its_set_in_the_layout_that_recipes_read(tmp_path, name, wanted):
    """One local repository, with the upstream's paths, stands in for the script's addresses and commits."""
    upstream = tmp_path / "upstream"
    for path in (*wanted, "LICENSE.txt"):
        (upstream / path).parent.mkdir(parents=True, exist_ok=True)
        (upstream / path).write_text(path, encoding="utf-8")
    if name == "kwjp":
        (upstream / "KWJP½M").mkdir()
        run("tar", "-czf", "KWJP½M/KWJP½M_samples.tar.gz", *wanted, cwd=upstream)
    git = ["git", "-c", "user.name=x", "-c", "user.email=x@x", "-c", "commit.gpgsign=false"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "x"]):
        run(*git, *step, cwd=upstream)
    script = (ROOT / f"local/{name}.sh").read_text(encoding="utf-8")
    script = re.sub(r"\b[0-9a-f]{40}\b", run("git", "rev-parse", "HEAD", cwd=upstream), script)
    shutil.copytree(ROOT / "utils", tmp_path / "utils")
    write_lines(tmp_path / "local/set.sh", [re.sub(r'https://[^\s"]+', upstream.as_uri(), script)])
    run("bash", "local/set.sh", "my data", cwd=tmp_path)
    assert names(tmp_path / "my data") == [name]
    folder = find(name, tmp_path / "my data")
    files = (path for path in folder.rglob("*") if path.is_file() and "LICENSE" not in path.name)
    assert sorted(path.relative_to(folder).as_posix() for path in files) == wanted


def test_voxforge_is_split_by_speaker_and_scores_no_sentence_twice(tmp_path):
    prompts = [("да <sil> нет", "Ann-20130226-xes"), ("вот", "anonymous-20110507-abe"), ("так", "len")]
    prompts += [(sentence, speaker) for speaker in ("ira", "joh") for sentence in ("юг", "ад")]
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/PROMPTS_all").write_text(
        "".join(f"<s> {text} </s> ({folder}/wav/{n})\n" for n, (text, folder) in enumerate(prompts)),
        encoding="utf-8",
    )
    for n, (_, folder) in enumerate(prompts):
        (tmp_path / f"feat/{folder}/wav").mkdir(parents=True, exist_ok=True)
        (tmp_path / f"feat/{folder}/wav/{n}.mfc").write_bytes(struct.pack("<i13f", 13, *[n] * 13))
    run(sys.executable, ROOT / "local/voxforge_split.py", ".", ".", cwd=tmp_path)
    expected = {
        "train/text": "Ann-0001 да нет\nanonymous20110507abe-0001 вот\n",
        "dev/utt2spk": "len-0001 len\n",
        "test/text": "ira-0001 ад\njoh-0001 юг\n",
    }
    assert {name: (tmp_path / name).read_text(encoding="utf-8") for name in expected} == expected
    features = run("copy-feats", "ark:test/plain.ark", "ark,t:-", cwd=tmp_path).split()
    assert features == ["ira-0001", "[", *"4" * 13, "]", "joh-0001", "[", *"5" * 13, "]"]
