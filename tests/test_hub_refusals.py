"""A test that downloads skips if the hub refuses its model, and for no other failure."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants

from tests.conftest import refusal


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Answers a request for the model "status/N" with that status."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(int(self.path.split("status/")[1][:3]))

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        yield
        server.shutdown()


@pytest.mark.parametrize("status", [403, 404])
def test_a_refusal_is_a_reason_to_skip(status, hub):
    assert refusal(f"status/{status}").endswith(f"with a {status}")


def test_any_other_failure_is_raised(hub):
    with pytest.raises(Exception, match=r"400|[Bb]ad request|cannot find"):
        refusal("status/400")
