"""Networks that measure and do not talk: embedder, detector, segmenter, scene classifier and entailment judge."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers as hf

from helpers.models.calls import Call, Reply
from helpers.models.embeddings import pack
from helpers.models.local.files import pretrained
from helpers.models.local.weights import DEVICE, load_network

LOADERS = {
    "embed": hf.AutoModel,
    "detect": hf.AutoModelForObjectDetection,
    "segment": hf.AutoModelForSemanticSegmentation,
    "classify": hf.AutoModelForImageClassification,
    "entail": hf.AutoModelForSequenceClassification,
}


class LocalSensor:
    def __init__(self, name: str, verb: str) -> None:
        self.verb = verb
        self.reader = pretrained(hf.AutoTokenizer if verb in ("embed", "entail") else hf.AutoImageProcessor, name)
        if verb == "entail":
            self.network = load_network(LOADERS[verb], name)[0]
        else:
            self.network = pretrained(LOADERS[verb], name, dtype=torch.float32).eval().to(DEVICE)
        self.labels = self.network.config.id2label

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        size = 16 if self.verb in ("embed", "entail") else 1
        order = sorted(range(len(calls)), key=lambda i: len(calls[i].prompt.text))
        for at in range(0, len(order), size):
            group = order[at : at + size]
            with torch.inference_mode():
                answers = getattr(self, self.verb)([calls[i] for i in group])
            yield from ((i, Reply(answer, "network")) for i, answer in zip(group, answers, strict=True))

    def read(self, *texts: list[str]) -> Any:
        return self.reader(*texts, padding=True, truncation=True, return_tensors="pt").to(DEVICE)

    def look(self, call: Call) -> Any:
        assert call.prompt.picture
        return self.network(**self.reader(images=call.prompt.picture.load(), return_tensors="pt").to(DEVICE))

    def embed(self, calls: list[Call]) -> list[str]:
        inputs = self.read([call.prompt.text for call in calls])
        summed = (self.network(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
        return [pack(vector) for vector in summed.cpu().numpy()]

    def entail(self, calls: list[Call]) -> list[dict[str, float]]:
        inputs = self.read([call.prompt.text for call in calls], [call.settings["claim"] for call in calls])
        rows = self.network(**inputs).logits.softmax(-1).tolist()
        return [{self.labels[i].lower(): round(p, 4) for i, p in enumerate(row)} for row in rows]

    def detect(self, calls: list[Call]) -> list[dict[str, int]]:
        found = self.reader.post_process_object_detection(self.look(calls[0]), calls[0].settings["threshold"])[0]
        return [dict(sorted(Counter(self.labels[i] for i in found["labels"].tolist()).items()))]

    def segment(self, calls: list[Call]) -> list[dict[str, float]]:
        classes = self.reader.post_process_semantic_segmentation(self.look(calls[0]))[0].cpu().numpy()
        shares = np.bincount(classes.ravel()) / classes.size
        return [{self.labels[i]: round(float(share), 4) for i, share in enumerate(shares) if share}]

    def classify(self, calls: list[Call]) -> list[dict[str, float]]:
        chances = self.look(calls[0]).logits[0].softmax(-1)
        top = chances.topk(min(5, len(chances)))
        return [{self.labels[i]: round(p, 4) for p, i in zip(top.values.tolist(), top.indices.tolist(), strict=True)}]
