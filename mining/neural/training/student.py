"""The trainable twin of the encoder and heads that `mining.neural.bundle` runs."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from mining.neural.encoder import Checkpoint
from mining.neural.heads import SENTIMENTS, VERDICTS

RANK = 64


class LowRank(nn.Module):
    """A frozen linear layer plus a trained low-rank change (Hu et al. 2021, LoRA)."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(RANK, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, values: Tensor) -> Tensor:
        change = functional.linear(functional.linear(values, self.down), self.up)
        return self.frozen(values) + change


class Tower(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, width)
        self.output = nn.Linear(width, width + 1)
        # Training starts from the checkpoint's own cosine.
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)
        self.output.bias.data[-1] = -4

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        output = self.output(self.hidden(vectors).relu())
        return functional.normalize(vectors + output[:, :-1], dim=1), output[:, -1]


class Match(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.sentence = Tower(width)
        self.key_point = Tower(width)
        self.scale = nn.Parameter(torch.tensor([14.0]))

    def forward(self, sentences: Tensor, key_points: Tensor) -> Tensor:
        left, left_offset = self.sentence(sentences)
        right, right_offset = self.key_point(key_points)
        logits: Tensor = self.scale * left @ right.T + left_offset[:, None] + right_offset
        return logits


class Student(nn.Module):
    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        self.tokenizer = checkpoint.tokenizer()
        self.max_tokens = checkpoint.max_tokens
        self.adapter = AutoModel.from_pretrained(
            checkpoint.name,
            revision=checkpoint.revision,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
            attn_implementation="eager",
        ).requires_grad_(False)
        for name, layer in list(self.adapter.named_modules()):
            if isinstance(layer, nn.Linear):
                self.adapter.set_submodule(name, LowRank(layer))
        width = self.adapter.config.hidden_size
        self.sentiment = nn.Linear(width, len(SENTIMENTS))
        self.key_point_quality = nn.Linear(width, len(VERDICTS))
        self.match = Match(width)

    def encode(self, texts: list[str]) -> Tensor:
        """Mean-pooled vectors. Sentences share rows, each attending only to itself."""
        sentences = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(texts)]
        ids, positions, owners = _packed(sentences, self.max_tokens)
        apart = owners[:, None, :, None] != owners[:, None, None, :]
        with torch.autocast("cpu", torch.bfloat16):
            states = self.adapter(
                input_ids=ids, position_ids=positions, attention_mask=apart.bfloat16() * -1e9
            ).last_hidden_state
        sums = torch.zeros(len(texts) + 1, states.shape[-1])
        sums = sums.index_add(0, owners.flatten(), states.flatten(0, 1).float())
        return sums[:-1] / torch.tensor([[len(tokens)] for tokens in sentences])

    def trained_weights(self) -> dict[str, NDArray[np.float16]]:
        return {
            name: parameter.detach().half().numpy()
            for name, parameter in self.named_parameters()
            if parameter.requires_grad
        }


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
