"""Tiny random networks of real architectures, saved as a user's model folder would be. Nothing is downloaded."""

import tokenizers
import torch
import transformers as hf

MARKS = ["<pad>", "<s>", "</s>", "<|image_pad|>", "<|video_pad|>", "<|vision_start|>", "<|vision_end|>", "<soft>"]
SIZES = {
    "vocab_size": 272,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "initializer_range": 0.2,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
TURNS = "{% for m in messages %}<s>{{ m.role }}: {{ m.content }}</s>{% endfor %}<s>assistant\n\n"


def tokenizer(template=TURNS, **options):
    """A token for each byte, after the marks."""
    letters = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    core = tokenizers.Tokenizer(tokenizers.models.BPE({token: i for i, token in enumerate(MARKS + letters)}, []))
    core.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = tokenizers.decoders.ByteLevel()
    core.add_special_tokens(MARKS)
    core.add_tokens(["<think>", "</think>"])
    marks = {"pad_token": "<pad>", "bos_token": "<s>", "eos_token": "</s>"}
    return hf.PreTrainedTokenizerFast(tokenizer_object=core, chat_template=template, **marks, **options)


def talker(folder, kind="llama", template=TURNS, change=None, **settings):
    """Save a language model, and return it."""
    torch.manual_seed(0)
    network = hf.AutoModelForCausalLM.from_config(hf.AutoConfig.for_model(kind, **SIZES | settings))
    network.eval().requires_grad_(False)
    if change:
        change(network)
    network.save_pretrained(folder)
    tokenizer(template).save_pretrained(folder)
    return network


def seer(folder, kind):
    """Save a vision-language model, and return it and its processor."""
    mark = "<|vision_start|>" if kind == "gemma3" else "<|vision_start|><|image_pad|><|vision_end|>"
    template = (
        "<s>{% for part in messages[0].content %}{% if part.type == 'image' %}" + mark + "{% else %}{{ part.text }}"
        "{% endif %}{% endfor %}</s><s>{% if enable_thinking is not false %}Let me think.{% endif %}"
    )
    config, processor = gemma_parts(template) if kind == "gemma3" else qwen_parts(kind, template)
    torch.manual_seed(0)
    network = hf.AutoModelForImageTextToText.from_config(config).eval().requires_grad_(False)
    for weight in network.parameters():
        if weight.dim() == 2 and not weight.any():  # Gemma's projector starts at zero, which would blind it
            weight.normal_()
    network.save_pretrained(folder)
    processor.save_pretrained(folder)
    return network, processor


def gemma_parts(template):
    vision = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = hf.Gemma3Config(
        text_config=SIZES | {"sliding_window": 8, "layer_types": ["sliding_attention", "full_attention"]},
        vision_config=vision | {"image_size": 32, "patch_size": 8},
        mm_tokens_per_image=4,
        boi_token_index=5,
        eoi_token_index=6,
        image_token_index=7,
    )
    marks = {"boi_token": "<|vision_start|>", "eoi_token": "<|vision_end|>", "image_token": "<soft>"}
    images = hf.Gemma3ImageProcessor(size={"height": 32, "width": 32})
    return config, hf.Gemma3Processor(images, tokenizer(extra_special_tokens=marks), template, image_seq_length=4)


def qwen_parts(kind, template):
    text = SIZES | {"rope_parameters": {"rope_type": "default", "mrope_section": [2, 3, 3], "rope_theta": 100.0}}
    vision = {"depth": 1, "hidden_size": 32, "intermediate_size": 32, "num_heads": 2, "out_hidden_size": 64}
    vision |= {"patch_size": 14, "deepstack_visual_indexes": [0], "fullatt_block_indexes": [0]}
    if kind == "qwen3_5":
        text |= {"layer_types": ["linear_attention", "full_attention"], "partial_rotary_factor": 1.0}
        text |= {"linear_key_head_dim": 8, "linear_value_head_dim": 8}
    marks = {"image_token_id": 3, "video_token_id": 4, "vision_start_token_id": 5, "vision_end_token_id": 6}
    config = hf.AutoConfig.for_model(kind, text_config=text, vision_config=vision, **marks)
    if kind == "qwen2_5_vl":
        processor, videos = hf.Qwen2_5_VLProcessor, hf.Qwen2VLVideoProcessor()
    else:
        processor, videos = hf.Qwen3VLProcessor, hf.Qwen3VLVideoProcessor()
    return config, processor(hf.Qwen2VLImageProcessor(), tokenizer(), videos, chat_template=template)
