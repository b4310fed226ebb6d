"""A chat model that also sees. The picture comes first, so all questions about it share one reading."""

from collections.abc import Callable
from functools import lru_cache
from itertools import count
from typing import Any

import skimage.data
import torch
import transformers
from PIL import Image
from torch import Tensor

from helpers.models.calls import Picture, Prompt
from helpers.models.local.chat import TEMPLATE_OPTIONS, Chat
from helpers.models.local.engine import PlainEngine, Tokens, TreeEngine, own_pass
from helpers.models.local.files import pretrained
from helpers.models.local.probe import Engine
from helpers.models.local.rounding import SAMPLE, SAMPLE_REPLY
from helpers.models.local.weights import DEVICE

# These put a picture's vectors where its tokens are, and otherwise read like any language model.
SHARING = ("idefics3", "smolvlm")


class SeeingChat(Chat):
    """A vision-language model. In its tokens, each place of a picture is (checksum, index)."""

    loader = transformers.AutoModelForImageTextToText
    large = 4e8  # the default eye bears rounding well

    def __init__(self, name: str) -> None:
        self.processor = pretrained(transformers.AutoProcessor, name)
        self.processor.image_processor.do_image_splitting = False
        self.pictures: dict[str, Picture] = {}
        self.look = lru_cache(32)(self._look)
        self.features = lru_cache(256)(self._features)
        super().__init__(name)

    def own_template(self) -> Any:
        return self.processor.chat_template

    def sample_reader(self) -> Callable[[Any], Any] | None:
        """The sample has a photo, as a picture's vectors are unlike a text's. Other families were not tried."""
        if pretrained(transformers.AutoConfig, self.name).model_type not in SHARING:
            return None

        def read(network: Any) -> Tensor:
            photo = Picture.of(Image.fromarray(skimage.data.rocket()))
            return own_pass(network, self.process(self.framed(SAMPLE, photo) + SAMPLE_REPLY, photo))

        return read

    def engines(self) -> list[Engine]:
        plain = PlainEngine(self.network, self.inputs)
        if self.network.config.model_type in SHARING:
            return [TreeEngine(self.network, self.room, self.embed, self.form == "int8"), plain]
        return [plain]

    def probe(self) -> tuple[list[list[Tokens]], Tensor]:
        """A question about a picture, and the network's answer to all that its processor makes of the two."""
        picture = Picture.of(Image.radial_gradient("L").resize((112, 84)))
        prompt = Prompt("What is this?", picture=picture)
        own = own_pass(self.network, self.process(self.render(prompt), picture))
        return [[self.tokens(prompt)]], own[None]

    def render(self, prompt: Prompt) -> str:
        if prompt.page:
            return super().render(prompt)
        return self.framed(self.plain(f"{prompt.system}\n{prompt.text}".strip()), prompt.picture) + self.opening

    def framed(self, text: str, picture: Picture | None) -> str:
        """One turn in the model's own template."""
        content = [{"type": "text", "text": text}]
        if picture:
            content.insert(0, {"type": "image"})
        turns = [{"role": "user", "content": content}]
        return str(self.processor.apply_chat_template(turns, chat_template=self.template, **TEMPLATE_OPTIONS))

    def tokens(self, prompt: Prompt, reply: str = "") -> Tokens:
        text = self.with_reply(prompt, reply)
        if not prompt.picture:
            return self.within_window(tuple(self.encode(text)))
        name, image, places = prompt.picture.checksum, self.network.config.image_token_id, count()
        self.pictures[name] = prompt.picture
        if self.network.config.model_type in SHARING:  # the picture's tokens are the same in any text
            ids = self.encode(text)
            at = ids.index(image)
            ids[at : at + 1] = self.look(name)["input_ids"][0].tolist()
        else:
            ids = self.process(text, prompt.picture)["input_ids"][0].tolist()
        return self.within_window(tuple((name, next(places)) if token == image else token for token in ids))

    def process(self, text: str, picture: Picture) -> Any:
        """The network's inputs for a text that has a picture's mark in it."""
        seen = self.processor(text=text, images=[picture.load()], return_tensors="pt", add_special_tokens=False)
        return seen.to(DEVICE)

    def _look(self, name: str) -> Any:
        picture = self.pictures[name]
        if self.network.config.model_type in SHARING:
            return self.process(self.tokenizer.convert_ids_to_tokens(self.network.config.image_token_id), picture)
        return self.process(self.render(Prompt("", picture=picture)), picture)

    def _features(self, name: str) -> Tensor:
        seen = self.network.model.get_image_features(self.look(name)["pixel_values"])
        return torch.cat([part.flatten(0, -2) for part in seen.pooler_output])

    def embed(self, tokens: Tokens) -> Tensor:
        """A vector for each token, a picture's places included."""
        ids = torch.tensor([0 if isinstance(t, tuple) else t for t in tokens], device=DEVICE)
        vectors = self.network.get_input_embeddings()(ids)
        for i, token in enumerate(tokens):
            if isinstance(token, tuple):
                vectors[i] = self.features(token[0])[token[1]]
        return vectors

    def inputs(self, tokens: Tokens) -> dict[str, Any]:
        name = next((t[0] for t in tokens if isinstance(t, tuple)), None)
        image = self.network.config.image_token_id
        ids = torch.tensor([[image if isinstance(t, tuple) else t for t in tokens]], device=DEVICE)
        if name is None:
            return {"input_ids": ids}
        inputs = dict(self.look(name))
        looked = inputs.pop("input_ids")
        for key, value in inputs.items():
            # What the processor says of each token, such as its type, is one thing for text and one for pictures.
            if isinstance(value, Tensor) and value.shape == looked.shape:
                inputs[key] = torch.where(ids == image, value[looked == image][0], value[looked != image][-1])
        return {"input_ids": ids, **inputs}
