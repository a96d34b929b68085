"""`python -m mining.neural.training DATA_DIR` rebuilds the shipped bundles."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from tqdm import tqdm

from mining.errors import InputError
from mining.neural import profiles
from mining.neural.training import build, calibration
from mining.neural.training.corpus import Corpus
from mining.neural.training.shipping import Shipment


def main() -> None:
    parser = ArgumentParser(prog="python -m mining.neural.training", description=build.__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data; see docs/models.md")
    parser.add_argument("--out", type=Path, default=profiles.FOLDER)
    parser.add_argument("--calibrate-only", action="store_true", help="keep the shipped weights")
    options = parser.parse_args()
    corpus = Corpus(options.data)
    bar = tqdm(mininterval=5, unit="step")

    def progress(stage: str, done: float = 0, total: float = 0) -> None:
        bar.desc, bar.total = stage, total
        bar.update(done - bar.n)

    try:
        keep = options.calibrate_only
        shipment = Shipment.read(profiles.FOLDER) if keep else build.train(corpus, progress)
        calibration.calibrated(corpus, shipment).write(options.out)
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
