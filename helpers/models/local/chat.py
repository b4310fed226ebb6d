"""A language model's prompts as tokens, and an engine for its next-token probabilities."""

import re
import sys
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from typing import Any

import torch
import transformers
from jinja2 import TemplateError
from torch import Tensor

from helpers.errors import ModelError
from helpers.models.calls import Prompt
from helpers.models.local.attention import row_bytes
from helpers.models.local.engine import PlainEngine, Tokens, TreeEngine, own_pass
from helpers.models.local.files import pretrained
from helpers.models.local.probe import Engine, first_that_agrees
from helpers.models.local.rounding import SAMPLE, SAMPLE_REPLY
from helpers.models.local.weights import DEVICE, LARGE, free_memory, load_network, load_unchanged
from helpers.models.page import gap_after

TODAY = datetime(2025, 7, 1)  # for templates that state the date
TEMPLATE_OPTIONS = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
SWITCHES = ("/think", "/no_think", "/system_override")  # words that some templates obey
# How a base model, which has no template of its own, is asked a question.
BASE_TEMPLATE = "{% for message in messages %}{{ message.content }}{% endfor %}{{ '\\n' }}Answer:"
THINK, THOUGHT = "<think>", "</think>"
CHANNEL, FINAL = "<|channel|>", "final<|message|>"  # gpt-oss names a channel before it speaks
STORE_BYTES = {"int8": 0.9e9, "low-memory": 0.5e9}  # so that the default model stays within 5 GB


class Chat:
    """A model that reads text. `engine` gives the log-probabilities of what follows any `tokens`."""

    loader: Any = transformers.AutoModelForCausalLM
    large = LARGE

    def __init__(self, name: str) -> None:
        self.name = name
        self.tokenizer = pretrained(transformers.AutoTokenizer, name)
        self.chats = bool(undated(self.own_template()))
        self.template = undated(self.own_template()) or BASE_TEMPLATE
        begins = self.tokenizer.bos_token_id in self.tokenizer.encode("a")[:1]
        self.beginning = self.tokenizer.bos_token if begins else ""
        self.network, self.form = load_network(self.loader, name, self.sample_reader(), self.large)
        self.window = getattr(self.network.config.get_text_config(), "max_position_embeddings", None) or 8192
        stops = self.network.generation_config.eos_token_id
        self.stops = {*(stops if isinstance(stops, list) else [stops]), *self.tokenizer.all_special_ids}
        self.stops |= {i for i, token in self.tokenizer.added_tokens_decoder.items() if token.special}
        marks = {t for t in self.tokenizer.convert_ids_to_tokens([i for i in self.stops if i is not None]) if t}
        marks |= {switch for switch in SWITCHES if switch in self.template.replace(THOUGHT, "")}
        self.marks = re.compile("|".join(map(re.escape, sorted(marks, key=len, reverse=True))))
        self.room = self.find_room()
        self.opening = ""
        self.engine = self.checked_engine()
        self.opening = self.skip_thinking()

    def own_template(self) -> Any:
        """The chat template that came with the model."""
        return self.tokenizer.chat_template

    def sample_reader(self) -> Callable[[Any], Any] | None:
        """A function that runs a network on a typical exchange, if this kind of model may be rounded to 8 bits."""
        ids = self.encode(self.exchange("", SAMPLE) + SAMPLE_REPLY)
        return lambda network: own_pass(network, self.inputs(tuple(ids)))

    def find_room(self) -> int:
        """How many tokens' keys and values fit in a quarter of the free memory, and within the form's limit."""
        config = self.network.config.get_text_config()
        heads = getattr(config, "num_attention_heads", 1)
        row = row_bytes(getattr(config, "head_dim", None) or config.hidden_size // heads, self.form == "int8")
        per_token = 2 * config.num_hidden_layers * (getattr(config, "num_key_value_heads", None) or heads) * row
        memory = min(free_memory() / 4, STORE_BYTES.get(self.form, float("inf")))
        return int(min(65536, max(1024, memory / per_token)))

    def checked_engine(self) -> Engine:
        """The fastest engine that gives the network's own answers."""
        try:
            rounds, own = self.probe()
        except Exception:  # some networks read their layers' weights themselves, and cannot read packed ones
            self.network, self.form = load_unchanged(self.loader, self.name), "float32"
            try:
                rounds, own = self.probe()
            except Exception as error:
                raise ModelError(f"{self.name} fails on a short prompt: {error}. Choose another model.") from error
            print(f"{self.name} needs its own layers, so it runs in float32 and is slower.", file=sys.stderr)
        return first_that_agrees(self.name, self.form, self.engines(), rounds, own)

    def engines(self) -> list[Engine]:
        """The engines that may suit the network, the fastest first."""
        tree = TreeEngine(self.network, self.room, narrow=self.form == "int8")
        return [tree, PlainEngine(self.network), PlainEngine(self.network, self.inputs)]

    def probe(self) -> tuple[list[list[Tokens]], Tensor]:
        """Two texts that fork, then one that goes on from the first, and the network's own answers to the three."""
        first, second = (tuple(self.encode(text)) for text in ("One two three four five", "One two buckle my"))
        own = [own_pass(self.network, self.inputs(tokens)) for tokens in (first[:-1], second, first)]
        return [[first[:-1], second], [first]], torch.stack(own)

    def inputs(self, tokens: Tokens) -> dict[str, Any]:
        """What the network's own forward pass takes for these tokens."""
        return {"input_ids": torch.tensor([list(tokens)], device=DEVICE)}

    def skip_thinking(self) -> str:
        """What must follow the template for a reply to begin at once, in a model that thinks whatever it is told."""
        question = Prompt("Is snow white?")
        asked = self.render(question).rstrip()
        if CHANNEL in self.tokenizer.get_added_vocab() and asked.endswith("assistant"):
            return CHANNEL + FINAL
        if asked.endswith(THINK):
            return f"\n{THOUGHT}\n\n"
        think = self.tokenizer.get_added_vocab().get(THINK)
        if think is not None and not asked.endswith(THOUGHT) and self.engine([self.tokens(question)]).argmax() == think:
            return f"{THINK}\n\n{THOUGHT}\n\n"
        return ""

    def encode(self, text: str) -> list[int]:
        """The tokens of a text, with none added."""
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def plain(self, text: str) -> str:
        """Break up the model's control tokens, so that a user's text cannot end a turn or add a picture."""
        return self.marks.sub(lambda match: f"{match[0][0]} {match[0][1:]}", text)

    def render(self, prompt: Prompt) -> str:
        """The text that the model reads, up to where its reply begins."""
        if prompt.picture:
            raise ModelError(f"{self.name} cannot see pictures. Give a vision model as `eye`.")
        if prompt.page:  # a last space belongs to the token that follows it
            return self.beginning + self.plain(prompt.text).rstrip(" ")
        asked = self.exchange(self.plain(prompt.system), self.plain(prompt.text)) + self.opening
        return asked if self.chats else self.beginning + asked

    def exchange(self, system: str, text: str) -> str:
        """One turn in the model's own template, with thinking off and nothing that changes from day to day."""
        if "/system_override" in self.template:  # SmolLM3: leave out its header, which has a date and a name for it
            system += "/system_override"
        if system and not self.takes_system:
            system, text = "", f"{system}\n\n{text}"
        return self.templated(system, text)

    @cached_property
    def takes_system(self) -> bool:
        """Whether the template shows a system turn. Some refuse one, and some drop it."""
        try:
            return self.chats and "Be brief." in self.templated("Be brief.", "Hello.")
        except TemplateError:
            return False

    def templated(self, system: str, text: str) -> str:
        turns = [{"role": "system", "content": system}] if system else []
        turns.append({"role": "user", "content": text})
        return str(self.tokenizer.apply_chat_template(turns, chat_template=self.template, **TEMPLATE_OPTIONS))

    def tokens(self, prompt: Prompt, reply: str = "") -> Tokens:
        """The prompt and the first words of its reply."""
        return self.within_window(tuple(self.encode(self.with_reply(prompt, reply))))

    def with_reply(self, prompt: Prompt, reply: str) -> str:
        """The text that the model reads, and then the reply. After a label or on a page, a space may come between."""
        text = self.render(prompt)
        spaced = reply and (prompt.page or text.endswith(":"))
        return text + (gap_after(text) if spaced else "") + self.plain(reply)

    def within_window(self, tokens: Tokens) -> Tokens:
        """The tokens, if the model can read that many."""
        if len(tokens) > self.window:
            raise ModelError(f"A prompt has {len(tokens)} tokens, and {self.name} reads {self.window}. Shorten it.")
        return tokens


def undated(template: str | dict[str, str] | None) -> str:
    """A chat template that says TODAY wherever it would read the clock."""
    text = template.get("default", "") if isinstance(template, dict) else template or ""
    return re.sub(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""", lambda call: repr(TODAY.strftime(call[2])), text)
