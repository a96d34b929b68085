"""Fetching and opening checkpoints. Neither pickles nor a checkpoint's own code are ever run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError
from safetensors import SafetensorError

from mining.errors import InputError
from mining.neural.tuning import vetting
from mining.neural.tuning.settings import PAPER_CHECKPOINT, Task

Model = Any
Tokenizer = Any

_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]
_SAFE = {"local_files_only": True, "trust_remote_code": False}

# A new head is what fine-tuning is for, and needs no warning.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def fetch(checkpoint: str) -> Path:
    """The folder of a checkpoint, given as a folder or by its name on the hub."""
    if checkpoint and Path(checkpoint).is_dir():
        return Path(checkpoint).resolve()
    try:
        return Path(snapshot_download(checkpoint, allow_patterns=_FILES, ignore_patterns="*/*"))
    except HFValidationError:
        raise InputError(
            f"“{checkpoint}” is neither a folder on the machine that trains nor the name of a "
            f"model, such as {PAPER_CHECKPOINT}."
        ) from None
    except OSError as error:
        raise InputError(
            f"The checkpoint {checkpoint} is not on this machine and could not be downloaded from "
            "huggingface.co. Check its name and the connection, or give a folder that holds it."
        ) from error


def load(checkpoint: str, task: Task, classes: Sequence[str] = ()) -> tuple[Model, Tokenizer]:
    """The checkpoint with a head for this task, which is new unless it has one of that shape."""
    kind, head = transformers.AutoModelForMaskedLM, {}
    if task != Task.MASKED_LM:
        kind = transformers.AutoModelForSequenceClassification
        names = dict(enumerate(classes or ["value"]))
        head = {"id2label": names, "label2id": {name: n for n, name in names.items()}}
    model, tokenizer = _open(checkpoint, kind, ignore_mismatched_sizes=True, **head)
    if task == Task.MASKED_LM and tokenizer.mask_token is None:
        raise _unusable(checkpoint, "its tokenizer has no mask token")
    return model, tokenizer


def load_classifier(folder: Path) -> tuple[Model, Tokenizer]:
    return _open(str(folder), transformers.AutoModelForSequenceClassification)


def _open(checkpoint: str, kind: Any, **options: Any) -> tuple[Model, Tokenizer]:
    folder = fetch(checkpoint)
    if reason := vetting.objection(folder):
        raise _unusable(checkpoint, reason)
    try:
        model, report = kind.from_pretrained(
            folder,
            use_safetensors=True,
            dtype=torch.float32,
            output_loading_info=True,
            **_SAFE,
            **options,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_SAFE)
    except (OSError, ValueError, KeyError, ImportError, SafetensorError) as error:
        raise _unusable(checkpoint, str(error).partition("\n")[0].rstrip(".")[:300]) from error
    # For either of these, transformers would quietly start from nothing.
    fresh = [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]
    if any(key.startswith(f"{model.base_model_prefix}.") and "pooler" not in key for key in fresh):
        raise _unusable(checkpoint, "its weights do not fit its config.json")
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise _unusable(checkpoint, "it has no tokenizer")
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    model.config.pad_token_id = tokenizer.pad_token_id
    return model, tokenizer


def _unusable(checkpoint: str, reason: str) -> InputError:
    return InputError(
        f"The checkpoint {checkpoint} cannot be used: {reason}. Give a text encoder that "
        f"transformers knows, with safetensors weights, such as {PAPER_CHECKPOINT}."
    )
