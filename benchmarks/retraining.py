"""The time that `retrain` takes to refit the quality head on 2,000 labels and to mine again.

python -m benchmarks.retraining FILE [--sentences N] [--keep DIR]

The labels are simulated: the shipped model's own verdicts, but for a house rule that it must learn.
"""

import sys
from argparse import ArgumentParser
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from tempfile import TemporaryDirectory

from benchmarks.analysis import sliced
from benchmarks.commands import measured

DOMAIN = "Retraining benchmark"
LABELS = 2000


def label() -> None:
    """Runs in the installation."""
    from annotation.models import Campaign, Item, Label
    from mining.kpa.wording import normalised
    from mining.models import Domain, Sentence
    from mining.services import bundles

    domain = Domain.objects.get(name=DOMAIN)
    Domain.objects.filter(pk=domain.pk).update(sandbox=True)
    short = Sentence.objects.filter(review__business__domain=domain, tokens__range=(3, 8))
    drawn = short.select_related("review").order_by("digest")[: 2 * LABELS]
    texts = list({normalised(it.text): it.text for it in drawn}.values())[:LABELS]
    models = bundles.load(bundles.installed(domain))
    liked = models.key_point_quality(models.encode(texts)) >= models.thresholds.key_point_quality
    campaign = Campaign.from_preset("quality", name="Simulated", state="closed", sandbox=True)
    campaign.save()
    items = Item.objects.bulk_create(Item(campaign=campaign, domain=domain, text=t) for t in texts)
    Label.objects.bulk_create(
        Label(item=item, value="good" if good and "staff" not in item.text else "bad", count=1)
        for item, good in zip(items, liked, strict=True)
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE", help="a CSV with a text column")
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a data folder to use and keep")
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        data = options.keep or folder / "data"
        file, texts = sliced(options.file, options.sentences, folder)
        measured(data, "analyze", file, "--domain", DOMAIN, "--out", folder / "out")
        measured(data, "shell", "-c", "from benchmarks.retraining import label; label()")
        before = sum(getrusage(RUSAGE_CHILDREN)[:2])
        cost, printed = measured(data, "retrain", "--domain", DOMAIN, "--trainer", "head")
        cpu = sum(getrusage(RUSAGE_CHILDREN)[:2]) - before
    if "is in use" not in printed:
        sys.exit(f"The new version was not activated, so nothing was mined:\n{printed}")
    print(printed.splitlines()[0])
    print(f"Retrain and re-mine {len(texts):,} sentences: {cost}, {cpu:.1f} s of CPU")


if __name__ == "__main__":
    main()
