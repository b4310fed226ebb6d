"""10 personas x 16 scenes x 2 questions: our engine against one `generate` call each, both in float32.

The `generate` calls are independent, so every tenth is timed and the time scaled up. Pass --all to time them all.
"""

import os
import sys
import tempfile
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM

from benchmarks import timed
from helpers.mind import load_cast
from helpers.models import Journal, Prompt, load_model, load_sensor
from helpers.models.loading import EYE
from helpers.models.local.weights import Packed
from helpers.streets import Senses, load_world

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


def matrix_limit() -> float:
    """The best float32 GFLOPS that either of torch's kernels reaches on large products."""
    x, layer = torch.randn(1024, 2048), torch.nn.Linear(2048, 4096, bias=False).requires_grad_(False)
    kernels = (layer, Packed(layer, torch.float32))
    return 2 * 1024 * 2048 * 4096 / min(timed(lambda k=k: k(x))[0] for k in kernels * 12) / 1e9  # type: ignore[misc]


def main() -> None:
    os.environ["FLANEUR_FORM"] = "float32"
    senses = Senses(load_model(EYE), load_sensor("facebook/detr-resnet-50", "detect"))
    scenes = [
        scene.summary() for scene in senses.describe([photo.view() for photo in load_world("grid").photos.values()])
    ]
    with tempfile.TemporaryDirectory() as scratch:
        model = load_model(MODEL, journal=Journal("fresh", folder=Path(scratch)))
        prompts = [
            Prompt(f"You are standing here: {scene}\nDoes it feel {word}?", persona.role())
            for persona in load_cast("default", model)
            for scene in scenes
            for word in ("safe", "lively")
        ]
        chat = model.backend.chat  # type: ignore[attr-defined]
        model.chances(["Warm up?"])
        before = chat.engine.tokens_read
        ours, chances = timed(lambda: model.chances(prompts))
    plain = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    yes, no = ([chat.encode(word)[0] for word in words] for words in (("yes", "Yes"), ("no", "No")))

    def generate(prompt: Prompt) -> float:
        ids = torch.tensor([chat.tokens(Prompt(f"{prompt.text} Answer yes or no.", prompt.system))])
        row = (
            plain.generate(ids, max_new_tokens=1, do_sample=False, output_logits=True, return_dict_in_generate=True)
            .logits[0][0]
            .softmax(0)
        )
        return float(row[yes].sum() / row[yes + no].sum())

    stride = 1 if "--all" in sys.argv else 10
    generate(prompts[0])
    theirs, expected = timed(lambda: [generate(prompt) for prompt in prompts[::stride]])
    weights = sum(p.numel() for p in plain.model.layers.parameters())
    reached, limit = 2 * weights * (chat.engine.tokens_read - before) / ours / 1e9, matrix_limit()
    print(f"ours {ours:.1f} s; generate {theirs * stride:.1f} s: {theirs * stride / ours:.1f} times faster")
    print(f"{reached:.0f} of {limit:.0f} GFLOPS: {reached / limit:.0%} of the matrix limit")
    print(
        "largest difference in probability: "
        f"{max(abs(a - b) for a, b in zip(chances[::stride], expected, strict=True)):.5f}"
    )


if __name__ == "__main__":
    main()
