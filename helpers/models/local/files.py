"""A model's files: downloaded whole, read from the disk after that, and refused when they do not fit together."""

import json
import pickle
from pathlib import Path
from typing import Any

import huggingface_hub as hub
import transformers
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError
from safetensors import SafetensorError

from helpers.errors import ModelError

# All but the weights. Without one of these a tokenizer still loads, and gives wrong tokens.
SMALL_FILES: dict[str, Any] = {
    "allow_patterns": ["*.json", "*.jinja", "*.txt", "*.model", "*.tiktoken"],
    "ignore_patterns": ["*/*"],
}
DAMAGE = (SafetensorError, json.JSONDecodeError, pickle.UnpicklingError, EOFError)


def model_folder(name: str) -> Path:
    """The folder that holds a model's settings and tokenizer. A download that broke off is finished first."""
    if Path(name).is_dir():
        return Path(name)
    try:
        folder = Path(hub.snapshot_download(name, local_files_only=True, **SMALL_FILES))
    except OSError:
        return Path(hub.snapshot_download(name, **SMALL_FILES))
    if (folder.parents[1] / "trees" / f"{folder.name}.json").exists():
        return folder
    # The hub's client can vouch for a folder only once it has listed the model's files.
    try:
        hub.model_info(name, revision=folder.name, timeout=5)
    except Exception:  # no connection: what is here must do, and `pretrained` checks it
        return folder
    return Path(hub.snapshot_download(name, revision=folder.name, **SMALL_FILES))


def pretrained(loader: Any, name: str, **options: Any) -> Any:
    """`from_pretrained`, quietly, without the network when the files are here, and with the cause of a failure."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    is_network = loader.__name__.startswith("AutoModel") or issubclass(loader, transformers.PreTrainedModel)
    if is_network:
        options |= {"output_loading_info": True, "ignore_mismatched_sizes": True}
    try:
        folder = model_folder(name)
        try:
            loaded = loader.from_pretrained(name, local_files_only=True, **options)
        except OSError:
            if Path(name).is_dir():
                raise
            hub.utils.enable_progress_bars()
            loaded = loader.from_pretrained(name, **options)
    except Exception as error:  # each library under `from_pretrained` has errors of its own
        raise ModelError(f"Cannot load {name!r}: {explain(name, error)}") from error
    if is_network:
        loaded, report = loaded
        check_weights(name, report)
    elif hasattr(loaded, "get_added_vocab") and len(loaded) <= len(loaded.get_added_vocab()) + 2:
        raise ModelError(
            f"Cannot load {name!r}: its tokenizer has no words, so {folder} lacks some files. "
            "Connect to finish the download, or copy the model's folder again."
        )
    return loaded


def check_weights(name: str, report: dict[str, Any]) -> None:
    """Refuse a network that had to be completed at random. An encoder's pooler is never used here."""
    unfit = [*report["missing_keys"], *(mismatch[0] for mismatch in report["mismatched_keys"])]
    unfit = sorted(key for key in unfit if not key.startswith("pooler."))
    if unfit:
        raise ModelError(
            f"Cannot load {name!r}: its weights do not match the network that its config.json describes. "
            f"{len(unfit)} are missing or of another shape, such as {unfit[0]}, and would be random. "
            "Choose a model that was made for this task, or save it again with `save_pretrained`."
        )


def explain(name: str, error: BaseException) -> str:
    """The cause of a failure to load, and its fix."""
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        if cause in causes:
            break
        causes.append(cause)
    first_line = str(error).strip().partition("\n")[0]
    if any(isinstance(cause, GatedRepoError) for cause in causes):
        return f"it is gated. Accept its terms at https://huggingface.co/{name}, and set HF_TOKEN to your token."
    if any(isinstance(cause, RepositoryNotFoundError) for cause in causes):
        return (
            "it is not a folder, and Hugging Face has no public model of that name. "
            "For a private one, set HF_TOKEN. A hosted model is written openai:NAME."
        )
    if any(isinstance(cause, DAMAGE) for cause in causes):
        fix = "Copy the folder again." if Path(name).is_dir() else f"Run `hf cache rm model/{name}`, and try again."
        return f"one of its files is cut short or damaged ({first_line}). {fix}"
    if Path(name).is_dir():
        return f"{first_line} Give the folder that `save_pretrained` wrote, with the weights and the tokenizer."
    return (
        f"{first_line} Give a Hugging Face name or a model's folder, and check the connection. "
        "A hosted model is written openai:NAME."
    )
