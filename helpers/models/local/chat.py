"""A chat model's prompts as tokens, and its next-token probabilities. Text only, or text and pictures."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

import torch
import transformers
from torch import Tensor

from helpers.errors import ModelError
from helpers.models.calls import Picture, Prompt
from helpers.models.local.engine import PlainEngine, Tokens, TreeEngine
from helpers.models.local.rounding import SAMPLE, SAMPLE_REPLY
from helpers.models.local.weights import DEVICE, free_memory, load_network, pretrained

TODAY = datetime(2025, 7, 1)  # for templates that state the date
TEMPLATE_OPTIONS = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
SWITCHES = ("/think", "/no_think", "/system_override")  # words that some templates obey


class Chat:
    def __init__(self, name: str) -> None:
        self.name = name
        self.tokenizer = pretrained(transformers.AutoTokenizer, name)
        self.template = undated(self.tokenizer.chat_template)
        self.network, self.form = load_network(self.loader(), name, self.read_sample)
        config = self.network.config.get_text_config()
        self.window = getattr(config, "max_position_embeddings", None) or 8192
        stops = self.network.generation_config.eos_token_id
        self.stops = {*(stops if isinstance(stops, list) else [stops]), *self.tokenizer.all_special_ids}
        self.stops |= {i for i, token in self.tokenizer.added_tokens_decoder.items() if token.special}
        marks = {t for t in self.tokenizer.convert_ids_to_tokens([i for i in self.stops if i is not None]) if t}
        marks |= {flag for flag in SWITCHES if flag in self.template}
        self.marks = re.compile("|".join(map(re.escape, sorted(marks, key=len, reverse=True))))
        self.kept_as = torch.float16 if self.form == "int8" else torch.float32
        sharing = config.num_attention_heads // (
            getattr(config, "num_key_value_heads", None) or config.num_attention_heads
        )
        per_token = 2 * self.kept_as.itemsize * config.num_hidden_layers * config.hidden_size // sharing
        self.room = int(min(65536, max(1024, (0.5e9 if self.form == "low-memory" else free_memory() / 4) / per_token)))
        self.engine: Callable[[Sequence[Tokens]], Tensor] = self.make_engine()

    def loader(self) -> Any:
        return transformers.AutoModelForCausalLM

    def read_sample(self, network: Any) -> None:
        """Run the network on a typical exchange."""
        text = self.exchange("", SAMPLE) if self.template else SAMPLE
        network(input_ids=torch.tensor([self.encode(text + SAMPLE_REPLY)]), use_cache=False)

    def make_engine(self) -> Callable[[Sequence[Tokens]], Tensor]:
        """The tree engine, if it gives this network's own answers on a small probe."""
        tree, plain = TreeEngine(self.network, self.room, dtype=self.kept_as), PlainEngine(self.network)
        config = self.network.config.get_text_config()
        if getattr(config, "sliding_window", None) and getattr(config, "use_sliding_window", True):
            return plain
        probe = [tuple(self.encode(text)) for text in ("One two three four five", "One two buckle my")]
        try:
            fits = bool((tree(probe).exp() - plain(probe).exp()).abs().max() < (0.1 if self.form == "int8" else 0.02))
        except (TypeError, ValueError, RuntimeError, IndexError, AttributeError, KeyError):
            fits = False
        return tree if fits else plain

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def plain(self, text: str) -> str:
        """Break up the model's control tokens, so that a user's text cannot end a turn or add a picture."""
        return self.marks.sub(lambda match: f"{match[0][0]} {match[0][1:]}", text)

    def render(self, prompt: Prompt) -> str:
        if prompt.picture:
            raise ModelError(f"{self.name} cannot see pictures. Give a vision model as `eye`.")
        if not self.tokenizer.chat_template:
            raise ModelError(f"{self.name} has no chat template. Choose an instruction-tuned model.")
        return self.exchange(self.plain(prompt.system), self.plain(prompt.text))

    def exchange(self, system: str, text: str) -> str:
        """One turn in the model's own template, with thinking off and nothing that changes from day to day."""
        if "/system_override" in self.template:  # SmolLM3: leave out its header, which has a date and a name for it
            system += "/system_override"
        if system and "system" not in self.template.lower().replace("system role not", ""):
            system, text = "", f"{system}\n\n{text}"
        turns = [{"role": "system", "content": system}] if system else []
        turns.append({"role": "user", "content": text})
        return str(self.tokenizer.apply_chat_template(turns, chat_template=self.template, **TEMPLATE_OPTIONS))

    def tokens(self, prompt: Prompt, reply: str = "") -> Tokens:
        """The prompt and the first words of its reply."""
        tokens = self.encode(self.render(prompt) + self.plain(reply))
        if len(tokens) > self.window:
            raise ModelError(f"A prompt has {len(tokens)} tokens, and {self.name} reads {self.window}. Shorten it.")
        return tuple(tokens)


class SeeingChat(Chat):
    """A vision-language model. The picture comes first, so all questions about it share one reading."""

    def __init__(self, name: str) -> None:
        self.processor = pretrained(transformers.AutoProcessor, name)
        self.processor.image_processor.do_image_splitting = False
        self.pictures: dict[str, Picture] = {}
        self.look = lru_cache(32)(self._look)
        self.features = lru_cache(256)(self._features)
        super().__init__(name)

    def loader(self) -> Any:
        return transformers.AutoModelForImageTextToText

    def make_engine(self) -> Callable[[Sequence[Tokens]], Tensor]:
        if self.network.config.model_type in ("idefics3", "smolvlm"):
            return TreeEngine(self.network, self.room, self.embed, self.kept_as)
        return PlainEngine(self.network, self.inputs)

    def render(self, prompt: Prompt) -> str:
        text = self.plain(f"{prompt.system}\n{prompt.text}".strip())
        content = [{"type": "image"}] * bool(prompt.picture) + [{"type": "text", "text": text}]
        turns = [{"role": "user", "content": content}]
        return str(self.processor.apply_chat_template(turns, add_generation_prompt=True))

    def tokens(self, prompt: Prompt, reply: str = "") -> Tokens:
        reply = f" {reply}" if reply and self.render(prompt).endswith(":") else reply
        tokens = super().tokens(prompt, reply)
        if not prompt.picture:
            return tokens
        name, image = prompt.picture.checksum, self.network.config.image_token_id
        self.pictures[name] = prompt.picture
        places = iter(range(self.window))
        expanded = [(name, next(places)) if t == image else t for t in self.look(name)["input_ids"][0].tolist()]
        at = tokens.index(image)
        return (*tokens[:at], *expanded, *tokens[at + 1 :])

    def _look(self, name: str) -> Any:
        mark = self.tokenizer.convert_ids_to_tokens(self.network.config.image_token_id)
        seen = self.processor(
            text=mark, images=[self.pictures[name].load()], return_tensors="pt", add_special_tokens=False
        )
        return seen.to(DEVICE)

    def _features(self, name: str) -> Tensor:
        seen = self.network.model.get_image_features(self.look(name)["pixel_values"])
        return torch.cat([part.flatten(0, -2) for part in seen.pooler_output])

    def embed(self, tokens: Tokens) -> Tensor:
        ids = torch.tensor([0 if isinstance(t, tuple) else t for t in tokens], device=DEVICE)
        vectors = self.network.get_input_embeddings()(ids)
        for i, token in enumerate(tokens):
            if isinstance(token, tuple):
                vectors[i] = self.features(token[0])[token[1]]
        return vectors

    def inputs(self, tokens: Tokens) -> dict[str, Any]:
        """What the network's own forward pass takes for these tokens."""
        name = next((t[0] for t in tokens if isinstance(t, tuple)), None)
        image = self.network.config.image_token_id
        ids = torch.tensor([[image if isinstance(t, tuple) else t for t in tokens]], device=DEVICE)
        pixels = {k: v for k, v in self.look(name).items() if "pixel" in k or "image" in k} if name else {}
        return {"input_ids": ids, **pixels}


def undated(template: str | dict[str, str] | None) -> str:
    """A chat template that says TODAY wherever it would read the clock."""
    text = template.get("default", "") if isinstance(template, dict) else template or ""
    return re.sub(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""", lambda call: repr(TODAY.strftime(call[2])), text)


def load_chat(name: str) -> Chat:
    config = pretrained(transformers.AutoConfig, name)
    return SeeingChat(name) if hasattr(config, "vision_config") else Chat(name)
