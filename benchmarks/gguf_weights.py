"""The default model's weights in llama.cpp's Q8_0, for the peer benchmark."""

import json
import subprocess
from pathlib import Path

import gguf
import torch
from safetensors.torch import load_file


def convert(folder: Path, target: Path) -> None:
    """Write SmolLM3's folder as GGUF in bfloat16, and have llama.cpp's own tool round it."""
    config = json.loads((folder / "config.json").read_text())
    wide = target.with_suffix(".bf16")
    writer = gguf.GGUFWriter(wide, "smollm3")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    add_vocabulary(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for file in sorted(folder.glob("*.safetensors")):
        for key, weight in load_file(file).items():
            if count := heads.get(key.split(".")[-2]):  # llama.cpp rotates neighbouring channels, not halves
                weight = weight.unflatten(0, (count, 2, -1)).transpose(1, 2).flatten(0, 2)
            name = names.get_name(key, try_suffixes=(".weight",))
            assert name
            if weight.dim() == 1:
                writer.add_tensor(name, weight.float().numpy())
            else:
                writer.add_tensor(name, weight.view(torch.uint8).numpy(), raw_dtype=gguf.GGMLQuantizationType.BF16)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    try:
        subprocess.run(["llama-quantize", wide, target, "Q8_0"], check=True, capture_output=True)
    finally:
        wide.unlink()


def add_vocabulary(writer: gguf.GGUFWriter, folder: Path) -> None:
    """The tokens and their merges."""
    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    words = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    marks = [token["content"] for token in tokenizer["added_tokens"]]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list(words + marks)
    writer.add_token_types([gguf.TokenType.NORMAL] * len(words) + [gguf.TokenType.CONTROL] * len(marks))
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)
