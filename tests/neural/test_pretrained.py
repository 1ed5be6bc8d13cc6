import hashlib
import os
import socket
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from morphgrid.errors import UserError
from morphgrid.files import write_json
from morphgrid.neural.input_kinds import Input
from morphgrid.neural.pretrained import at_hand, copy_model, fetch, find_copy, origin

TINY = "openai/whisper-tiny"


@pytest.fixture
def folder(tmp_path):
    write_json(tmp_path / "mine/config.json", {"model_type": "whisper", "encoder_layers": 12})
    save_file({"weight": np.zeros(100, np.float32)}, tmp_path / "mine/model.safetensors")
    return tmp_path / "mine"


def test_a_hub_model_has_its_commit_and_the_checksum_of_its_weights():
    model = fetch(TINY)
    assert len(model.revision) == 40
    assert model.sha256 == hashlib.sha256((model.folder / "model.safetensors").read_bytes()).hexdigest()
    assert at_hand(TINY) == at_hand(f"{TINY}@{model.revision}") == model.folder


def test_a_copy_holds_no_code_or_pickle_and_a_copy_of_it_keeps_the_origin(folder, tmp_path):
    for name in ("modeling.py", "pytorch_model.bin", "training_args.bin"):
        (folder / name).touch()
    for source, copy in ((folder, tmp_path / "first"), (tmp_path / "first", tmp_path / "second")):
        copy.mkdir()
        copy_model(model := fetch(str(source)), copy)
        assert origin(copy) == {"name": "mine", "revision": None, "sha256": model.sha256}
    assert sorted(path.name for path in copy.iterdir()) == ["config.json", "model.safetensors", "origin.json"]
    assert find_copy(model.sha256, [folder, copy]) == copy


@pytest.mark.parametrize("index", [None, {"weight_map": {"weight": "pytorch_model.bin"}}])
def test_weights_in_a_pickle_are_refused(folder, index):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    if index:
        write_json(folder / "model.safetensors.index.json", index)
    with pytest.raises(UserError, match="pickles"):
        fetch(str(folder))


def test_weights_that_were_cut_short_are_named(folder):
    os.truncate(folder / "model.safetensors", 200)
    with pytest.raises(UserError, match=r"model\.safetensors is damaged"):
        fetch(str(folder))


def test_a_model_that_is_not_for_speech_is_refused(folder):
    write_json(folder / "config.json", {"model_type": "bert"})
    with pytest.raises(UserError, match="of the type bert"):
        fetch(str(folder))


@pytest.mark.parametrize(
    ("model", "said"),
    [("/no/such/folder", "does not exist"), ("a b/c/d", "neither"), ("openai/whisper-tinny", "not offer it")],
)
def test_a_missing_model_is_named(model, said):
    with pytest.raises(UserError, match=f"{model}.*{said}"):
        fetch(model)


def test_without_a_network_only_a_model_that_was_downloaded_is_found(tmp_path):
    fetch(TINY)
    script = (
        f"from morphgrid.neural.pretrained import *; print(fetch({TINY!r}).name); fetch({TINY!r}, Path())"
    )
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        options = {"env": env, "cwd": tmp_path, "capture_output": True, "text": True}
        result = subprocess.run([sys.executable, "-c", script], check=False, **options)
    assert result.stdout == f"{TINY}\n"
    assert f"UserError: The model {TINY} could not be downloaded" in result.stderr


@pytest.mark.parametrize(
    ("depth", "layers"), [(1, [1]), (4, [2, 3, 4]), (12, [8, 10, 12]), (24, [16, 20, 24])]
)
def test_the_usual_layers_are_near_the_top(folder, depth, layers):
    write_json(folder / "config.json", {"model_type": "whisper", "encoder_layers": depth})
    assert Input.layers_of(folder, []) == layers


def test_an_encoder_needs_audio(folder):
    with pytest.raises(UserError, match="needs audio"):
        Input.choose(folder, [], has_audio=False)
