"""The weights and settings of both profiles, and their files."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from safetensors.numpy import load

from mining.neural import heads, profiles
from mining.neural.bundle import HEADS, Models, Thresholds
from mining.neural.encoder import Checkpoint, identity
from mining.neural.rescoring import Blend

CHECKPOINT = Checkpoint(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 96
)
TEACHER_CHECKPOINT = Checkpoint(
    "cross-encoder/nli-MiniLM2-L6-H768", "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d", 96
)


@dataclass(frozen=True)
class Shipment:
    fast: bytes
    rescorer: bytes = b""
    thresholds: Thresholds = Thresholds(0, 0, 0, 0)  # noqa: RUF009
    blend: Blend = Blend(vector=0, pair=1, offset=0)  # noqa: RUF009

    @classmethod
    def read(cls, folder: Path) -> "Shipment":
        """The weights alone, to be calibrated again."""
        fast, added = ((folder / f"{it}.safetensors").read_bytes() for it in profiles.PROFILES)
        return cls(fast, added)

    def models(self) -> Models:
        """`thorough` once there is a rescorer."""
        fast, added = self._parts()
        return Models(*(profiles.joined(fast, added) if self.rescorer else fast))

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for profile, (manifest, weights) in zip(profiles.PROFILES, self._parts(), strict=True):
            (folder / f"{profile}.safetensors").write_bytes(weights)
            (folder / f"{profile}.json").write_text(json.dumps(manifest, indent=2) + "\n")

    def _parts(self) -> list[tuple[dict[str, Any], bytes]]:
        encoder = identity(CHECKPOINT, heads.section(load(self.fast), "adapter"))
        entries = {
            name: {"encoder": encoder, "threshold": round(getattr(self.thresholds, name), 4)}
            for name in HEADS
        }
        rescorer = {"checkpoint": asdict(TEACHER_CHECKPOINT), "blend": asdict(self.blend)}
        return [
            ({"checkpoint": asdict(CHECKPOINT), "heads": entries}, self.fast),
            ({"rescorer": rescorer}, self.rescorer),
        ]
