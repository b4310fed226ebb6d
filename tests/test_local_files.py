"""Broken downloads and folders. The hub is a stand-in inside this process."""

import hashlib
import json
import shutil

import httpx2
import huggingface_hub as hub
import pytest
import transformers as hf
from safetensors.torch import load_file, save_file

from helpers import load_model
from helpers.errors import ModelError
from helpers.models import Journal
from helpers.models.loading import load_embeddings
from tests import tiny

COMMIT, NAME = "a" * 40, "someone/encoder"
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "my", "bicycle", "was", "stolen", "we", "ate", "tomato", "soup"]
TEXTS = ["my bicycle was stolen", "we ate tomato soup"]


class Hub:
    """Serves one folder. `refusal` is the hub's error code for its files, and `offline` cuts the line."""

    def __init__(self, folder):
        self.files = {file.name: file.read_bytes() for file in folder.iterdir()}
        self.refusal, self.offline, self.requests = None, False, 0

    def __call__(self, request):
        self.requests += 1
        path = request.url.path
        if self.offline:
            raise httpx2.ConnectError("no connection")
        if NAME not in path:
            return httpx2.Response(404, headers={"X-Error-Code": "RepoNotFound"})
        if "/tree/" in path:
            listing = [{"type": "file", "path": n, "size": len(b), "oid": oid(b)} for n, b in self.files.items()]
            return httpx2.Response(200, json=listing)
        if path.startswith("/api/"):
            return httpx2.Response(200, json={"id": NAME, "sha": COMMIT})
        if self.refusal:
            return httpx2.Response(401, headers={"X-Error-Code": self.refusal})
        body = self.files.get(path.split("/")[-1])
        if body is None:
            return httpx2.Response(404, headers={"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT})
        return httpx2.Response(200, content=body, headers={"X-Repo-Commit": COMMIT, "ETag": oid(body)})


def oid(body):
    return hashlib.sha1(body).hexdigest()


@pytest.fixture
def encoder(tmp_path):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    hf.BertModel(hf.BertConfig(vocab_size=len(WORDS), **sizes), add_pooling_layer=False).save_pretrained(tmp_path / "e")
    hf.BertTokenizer({word: i for i, word in enumerate(WORDS)}).save_pretrained(tmp_path / "e")
    return tmp_path / "e"


@pytest.fixture
def served(encoder, tmp_path, monkeypatch):
    stand_in = Hub(encoder)
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    hub.set_client_factory(lambda: httpx2.Client(transport=httpx2.MockTransport(stand_in)))
    yield stand_in
    hub.set_client_factory(hub.utils._http.default_client_factory)


def embed(name):
    return load_embeddings(str(name), journal=Journal("fresh")).embed_documents(TEXTS)


@pytest.mark.parametrize("listed", [True, False])
def test_a_download_that_broke_off_before_the_tokenizer_is_finished(listed, served, encoder, tmp_path):
    if listed:
        hub.snapshot_download(NAME, allow_patterns=["config.json", "model.safetensors"])
    else:
        for file in ("config.json", "model.safetensors"):
            hub.hf_hub_download(NAME, file)
    served.offline = True
    with pytest.raises(ModelError, match=r"(?i)connect"):
        embed(NAME)
    served.offline = False
    vectors = embed(NAME)
    assert vectors == embed(encoder) and vectors[0] != vectors[1]
    before = served.requests
    assert embed(NAME) == vectors and served.requests == before


def test_a_download_has_one_bar_and_a_cached_model_none(served, monkeypatch, capsys):
    monkeypatch.setenv("TQDM_POSITION", "-1")  # draws it without a terminal
    capsys.readouterr()
    embed(NAME)
    shown = capsys.readouterr().err
    assert "model.safetensors" in shown and shown.count(" 0%|") == 1
    embed(NAME)
    assert capsys.readouterr().err == ""


def test_a_gated_model_and_a_misspelt_one_each_say_so(served):
    served.refusal = "GatedRepo"
    with pytest.raises(ModelError, match=r"gated.*HF_TOKEN"):
        embed(NAME)
    with pytest.raises(ModelError, match="no public model of that name"):
        embed("someone/enkoder")


def test_a_folder_without_its_tokenizer_is_refused(encoder):
    (encoder / "tokenizer.json").unlink()
    with pytest.raises(ModelError, match="tokenizer has no words"):
        embed(encoder)


def rename(folder):
    weights = load_file(folder / "model.safetensors")
    save_file({name.replace("mlp", "ffn"): w.clone() for name, w in weights.items()}, folder / "renamed")
    shutil.move(folder / "renamed", folder / "model.safetensors")


def resize(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"intermediate_size": 256}))


def cut(name):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:-300])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (rename, r"do not match.*mlp.*would be random"),
        (resize, r"do not match.*another shape"),
        (cut("model.safetensors"), "cut short"),
        (cut("tokenizer.json"), "cut short"),
        (cut("config.json"), "cut short"),
        (lambda folder: (folder / "model.safetensors").unlink(), "with the weights"),
    ],
)
def test_a_damaged_folder_is_refused_with_the_cause(damage, cause, tmp_path):
    tiny.talker(tmp_path / "m")
    damage(tmp_path / "m")
    with pytest.raises(ModelError, match=cause):
        load_model(str(tmp_path / "m")).rate("q")
