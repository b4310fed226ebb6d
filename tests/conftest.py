import functools
import gc
import shutil
from pathlib import Path

import huggingface_hub.constants  # noqa: F401  It reads the environment once, which must be before `isolated`.
import matplotlib
import numpy as np
import pytest
from huggingface_hub.errors import HfHubHTTPError
from hypothesis import HealthCheck, settings
from PIL import Image

from helpers.cli.main import main
from helpers.files import inputs
from helpers.models import scope, template
from tests.servers import OpenAI

matplotlib.use("agg")
settings.register_profile(
    "quick", max_examples=40, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
TINY, SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"
needs_data = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the real photos and tracks in ../shared/data")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch, request):
    """No test sees the user's cache, keys or settings, or downloads a photo."""
    for name in (
        "FLANEUR_DATA",
        "FLANEUR_FORM",
        "FLANEUR_RECORDINGS",
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        "OPENAI_API_BASE",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("FLANEUR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("FLANEUR_OFFLINE", "1")
    monkeypatch.setenv("FLANEUR_RETRY_SECONDS", "0.01")
    monkeypatch.setenv("FLANEUR_CONTROL_SEEDS", "1")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(scope, "study", None)
    template.use_wording({})
    inputs.forget()
    if not request.node.get_closest_marker("live"):  # so that a download in an unmarked test fails everywhere
        monkeypatch.setenv("HF_HUB_OFFLINE", "1")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    yield
    if request.node.get_closest_marker("live"):
        gc.collect()


@functools.cache
def refusal(name):
    """The hub's 403 or 404 for a model, if it gives one. Any other failure is raised."""
    from helpers.models.local.files import model_folder

    try:
        model_folder(name)
    except OSError as error:
        cause = error
        while cause and not isinstance(cause, HfHubHTTPError):
            cause = cause.__cause__
        if cause is None or cause.response.status_code not in (403, 404):
            raise
        return f"the model hub refuses {name} with a {cause.response.status_code}"
    return ""


def pytest_runtest_setup(item):
    """`@pytest.mark.live(NAME, ...)` names the models that a test downloads. It skips if the hub refuses one."""
    for mark in item.iter_markers("live"):
        assert mark.args, "Name the models that this test downloads."
        for name in mark.args:
            if reason := refusal(name):
                pytest.skip(reason)


@pytest.fixture
def server():
    with OpenAI() as running:
        yield running


@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def browser(chromium):
    """Opens a page offline, and fails if it asks for anything or its script complains."""
    complaints = []
    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("dialog", lambda dialog: complaints.append(dialog))
        page.on("console", lambda message: message.type != "error" or complaints.append(message.text))
        page.on("request", lambda asked: asked.url.startswith(("file:", "data:")) or complaints.append(asked.url))
        yield page
    assert not complaints


def flaneur(*words, **parameters):
    """The command's exit status."""
    return main([*map(str, words), *(str(part) for item in parameters.items() for part in ("-p", *item))])


def hosted(server):
    return {"model": "openai:mock", "base_url": server.url, "embedder": "openai:mock"}


def tables(folder):
    return {file.name: file.read_bytes() for file in Path(folder).glob("*.csv")}


def noise(size=(64, 48), seed=0):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 255, (size[1], size[0], 3), np.uint8))
