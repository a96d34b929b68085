"""A run's weights and optimiser between steps, as one safetensors file that is replaced whole."""

import json
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import save_file

from mining.neural.tuning.checkpoints import Model

_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


def save(path: Path, model: Model, optimiser: Any, facts: dict[str, Any]) -> None:
    tensors = {}
    for name, weight in model.named_parameters():
        tensors[name] = weight.detach().contiguous()
        for moment, value in optimiser.state.get(weight, {}).items():
            tensors[f"{name}/{moment}"] = value.contiguous()
    partial = path.with_suffix(".partial")
    save_file(tensors, partial, {"facts": json.dumps(facts)})
    partial.replace(path)


def restore(path: Path, model: Model, optimiser: Any) -> dict[str, Any]:
    """Set the model and its optimiser to what was saved, and return the facts saved with them."""
    with safe_open(path, "pt") as saved:
        stored, moments = set(saved.keys()), {}
        for number, (name, weight) in enumerate(model.named_parameters()):
            weight.data.copy_(saved.get_tensor(name))
            if f"{name}/step" in stored:
                moments[number] = {it: saved.get_tensor(f"{name}/{it}").clone() for it in _MOMENTS}
        optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
        return dict(json.loads(saved.metadata()["facts"]))
