"""Real HTTP servers on loopback: a general one, and one that speaks OpenAI's protocol and can be made faulty."""

import contextlib
import json
import math
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from helpers.chance import dice
from tests.scripted import Words, babble


class Server(ThreadingHTTPServer):
    """`respond(path, headers, body)` gives a status and JSON or bytes, and perhaps headers."""

    request_queue_size = 128

    def __init__(self, respond):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, content, *more = respond(self.path, self.headers, json.loads(raw) if raw[:1] == b"{" else None)
                data = content if isinstance(content, bytes) else json.dumps(content).encode()
                with contextlib.suppress(OSError):
                    self.send_response(status)
                    for name, value in {
                        "Content-Type": "application/json",
                        "Content-Length": len(data),
                        **dict(*more),
                    }.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(data)

            do_POST = do_GET

            def log_message(self, *args):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, *args):
        pass

    def __exit__(self, *args):
        self.shutdown()
        self.server_close()


def error(status, message="", code=None):
    return status, {"error": {"message": message, "type": code, "code": code}}


def text_of(message):
    content = message["content"]
    return content if isinstance(content, str) else " ".join(part.get("text", "") for part in content)


class OpenAI(Server):
    """Its answers depend on the request alone. `faults` are served first: replies, texts, or seconds to stall."""

    def __init__(self, logprobs=True, rejects=(), latency=lambda: 0, key=None, count=lambda text: len(text) // 4):
        super().__init__(self.respond)
        self.url = f"{self.address}/v1"
        self.logprobs, self.rejects, self.latency, self.key, self.count = logprobs, rejects, latency, key, count
        self.model, self.keys = "mock", set()  # what its replies call the model, and the keys that it was sent
        self.requests, self.faults, self.billed, self.lock = [], [], [], threading.Lock()

    def respond(self, path, headers, body):
        self.keys.add(headers["Authorization"])
        if self.key and headers["Authorization"] != f"Bearer {self.key}":
            return error(401, f"Incorrect API key provided: {headers['Authorization']}")
        if path.endswith("/models"):
            return 200, {"object": "list", "data": [{"id": "mock", "object": "model"}]}
        with self.lock:
            self.requests.append(body)
            fault = self.faults.pop(0) if self.faults else None
        time.sleep(fault if isinstance(fault, float) else self.latency())
        if isinstance(fault, tuple):
            return fault
        if body["model"] != "mock":
            return error(404, "no such model", "model_not_found")
        if unknown := [name for name in self.rejects if name in body]:
            return error(400, f"Unsupported parameter: '{unknown[0]}'")
        if path.endswith("/embeddings"):
            data = [{"index": i, "embedding": v} for i, v in enumerate(Words().embed_documents(body["input"]))]
            self.billed.append((read := sum(map(self.count, body["input"])), 0))
            return 200, {"model": self.model, "data": data, "usage": {"prompt_tokens": read, "total_tokens": read}}
        choice = fault if isinstance(fault, dict) else self.complete(body)
        if isinstance(choice, tuple):
            return choice
        if isinstance(fault, str):
            choice = {"content": fault}
        usage = sum(self.count(text_of(m)) + 4 for m in body["messages"]), self.count(choice["content"] or "") or 1
        usage = choice.get("read", usage[0] + 85 * isinstance(body["messages"][-1]["content"], list)), usage[1]
        total = sum(usage) + choice.get("reasoning", 0)  # as Gemini and xAI count a thought
        self.billed.append((usage[0], total - usage[0]))
        return 200, {
            "model": self.model,
            "system_fingerprint": choice.get("fingerprint"),
            "choices": [
                {
                    "index": 0,
                    "message": {"role": "assistant", "content": choice["content"], "refusal": choice.get("refusal")},
                    "finish_reason": choice.get("finish_reason", "stop"),
                    "logprobs": choice.get("logprobs"),
                }
            ],
            "usage": {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": total},
        }

    def complete(self, body):
        text, rng = text_of(body["messages"][-1]), dice(body["messages"], body.get("seed"))
        if offered := re.search(r"the answer being one of (\[.*\])", text):
            return {"content": json.dumps({"answer": rng.choice(sorted(json.loads(offered[1])))})}
        scale = re.search(r"only one number from (\d+) to (\d+)", text)
        labels = (
            [str(n) for n in range(int(scale[1]), int(scale[2]) + 1)] if scale else re.findall(r"(?m)^([A-Z])\. ", text)
        )
        if labels := ["Yes", "No"] if text.endswith("only yes or no.") else labels:
            weights = [rng.random() + 0.05 for _ in labels]
            top = [
                {"token": label, "logprob": math.log(w / sum(weights))}
                for label, w in zip(labels, weights, strict=True)
            ]
            first = max(top, key=lambda token: token["logprob"])
            given = self.logprobs and body.get("logprobs")
            return {
                "content": first["token"],
                "logprobs": {"content": [first | {"top_logprobs": top}]} if given else None,
            }
        return {"content": babble(rng.random())}
