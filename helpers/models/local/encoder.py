"""A picture-text encoder, such as SigLIP or CLIP: a photo and the words that fit it get nearby vectors."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import torch
import transformers as hf
from torch import Tensor, nn

from helpers.errors import InputError
from helpers.models.calls import Call, Picture, Reply
from helpers.models.embeddings import pack
from helpers.models.local.weights import DEVICE, Packed, pretrained

BATCH = 4  # pictures that are open at once


class LocalEncoder:
    """Answers `encode` calls, each of which holds either a picture or a text."""

    def __init__(self, name: str) -> None:
        self.name = name
        config = pretrained(hf.AutoConfig, name)
        if not (hasattr(config, "text_config") and config.model_type.startswith(("siglip", "clip"))):
            raise InputError(f"{name} is no picture-text encoder. Give `encoder` a SigLIP or CLIP model, or None.")
        self.network = pretrained(hf.AutoModel, name, dtype=torch.float32).eval().requires_grad_(False).to(DEVICE)
        for path, layer in list(self.network.vision_model.named_modules()):
            if type(layer) is nn.Linear:
                self.network.vision_model.set_submodule(path, Packed(layer, torch.float32))
        self.pixels = pretrained(hf.AutoImageProcessor, name)

    @cached_property
    def tokenizer(self) -> Any:
        return pretrained(hf.AutoTokenizer, self.name)

    def answer(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        texts = {i: call.prompt.text for i, call in enumerate(calls) if not call.prompt.picture}
        pictures = {i: call.prompt.picture for i, call in enumerate(calls) if call.prompt.picture}
        jobs: list[tuple[Any, dict[int, Any]]] = [(self.read, texts), (self.look, pictures)]
        for encode, inputs in jobs:
            places = list(inputs)
            for at in range(0, len(places), BATCH):
                batch = places[at : at + BATCH]
                with torch.inference_mode():
                    vectors = encode([inputs[i] for i in batch]).cpu().numpy()
                yield from ((i, Reply(pack(vector), "network")) for i, vector in zip(batch, vectors, strict=True))

    def look(self, pictures: list[Picture]) -> Tensor:
        inputs = self.pixels(images=[picture.load() for picture in pictures], return_tensors="pt")
        return self.network.get_image_features(**inputs.to(DEVICE)).pooler_output

    def read(self, texts: list[str]) -> Tensor:
        # SigLIP was trained on lower-case texts that are padded to its full length, and is far off without either.
        length = self.network.config.text_config.max_position_embeddings
        options = {"padding": "max_length", "max_length": length, "truncation": True, "return_tensors": "pt"}
        ids = self.tokenizer([text.lower() for text in texts], **options)["input_ids"]
        return self.network.get_text_features(input_ids=ids.to(DEVICE)).pooler_output
