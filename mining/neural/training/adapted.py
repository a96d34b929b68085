"""A frozen checkpoint with a trainable adapter, and the loop that trains it."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, get_linear_schedule_with_warmup

from mining.neural.encoder import Checkpoint
from mining.neural.graph import Weights, first_position
from mining.progress import Progress

Step = TypeVar("Step")
Trained = dict[str, NDArray[Any]]


class LowRank(nn.Module):
    """A frozen linear layer plus a trained low-rank change (Hu et al. 2021, LoRA)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        # In the precision that it is multiplied in, so that no step has to convert it.
        self.frozen = frozen.bfloat16()
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, values: Tensor) -> Tensor:
        values = values.bfloat16()
        change = functional.linear(functional.linear(values, self.down), self.up)
        return self.frozen(values) + change


class Adapted(nn.Module):
    def __init__(self, checkpoint: Checkpoint, rank: int) -> None:
        super().__init__()
        self.tokenizer = checkpoint.tokenizer()
        self.max_tokens = checkpoint.max_tokens
        self.adapter = AutoModel.from_pretrained(
            checkpoint.name,
            revision=checkpoint.revision,
            use_safetensors=True,
            trust_remote_code=False,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
            attn_implementation="eager",
        ).requires_grad_(False)
        for name, layer in list(self.adapter.named_modules()):
            if isinstance(layer, nn.Linear):
                self.adapter.set_submodule(name, LowRank(layer, rank))
        self.width: int = self.adapter.config.hidden_size

    def resume(self, trained: Weights) -> None:
        self.load_state_dict({name: torch.tensor(it) for name, it in trained.items()}, strict=False)

    def pooled(self, texts: list[str] | list[tuple[str, str]]) -> Tensor:
        """Mean-pooled vectors. Texts share rows, each attending only to itself."""
        tokens = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(texts)]
        ids, positions, owners = _packed(tokens, self.max_tokens)
        apart = owners[:, None, :, None] != owners[:, None, None, :]
        with torch.autocast("cpu", torch.bfloat16):
            states = self.adapter(
                input_ids=ids,
                position_ids=positions + first_position(self.adapter.config.to_dict()),
                attention_mask=apart.bfloat16() * -1e9,
            ).last_hidden_state
        sums = torch.zeros(len(texts) + 1, states.shape[-1])
        sums = sums.index_add(0, owners.flatten(), states.flatten(0, 1).float())
        return sums[:-1] / torch.tensor([[len(one)] for one in tokens])

    def fit(
        self,
        batches: Iterable[Step],
        steps: int,
        loss: Callable[[Step], Tensor],
        rate: float,
        progress: Progress,
    ) -> Trained:
        """Train on that many batches, and return what was trained."""
        trained = {name: part for name, part in self.named_parameters() if part.requires_grad}
        optimiser = torch.optim.AdamW(trained.values(), rate, weight_decay=0.01, fused=True)
        schedule = get_linear_schedule_with_warmup(optimiser, steps // 20, steps)
        for step, batch in enumerate(batches):
            progress(f"Training the {type(self).__name__.lower()}", step, steps)
            torch.autograd.backward(loss(batch))
            nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        return {name: part.detach().half().numpy() for name, part in trained.items()}


def _packed(sentences: list[list[int]], width: int) -> Tensor:
    """Rows of token ids, of their positions, and of the sentence that each belongs to."""
    rows: list[list[tuple[int, int, int]]] = []
    for owner, tokens in sorted(enumerate(sentences), key=lambda item: -len(item[1])):
        row = next((row for row in rows if len(row) + len(tokens) <= width), None)
        if row is None:
            rows.append(row := [])
        row += [(token, position, owner) for position, token in enumerate(tokens)]
    padding = (0, 0, len(sentences))
    return torch.tensor([row + [padding] * (width - len(row)) for row in rows]).permute(2, 0, 1)
