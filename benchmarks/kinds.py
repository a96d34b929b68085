"""How reviews are told apart: not in English, bare verdicts, and the rest.

python -m benchmarks.kinds FILE... [--show]

Each FILE is a CSV with a `text` column. Its reviews have no labels, so `--show` prints the start of
those that were picked out. The short sentences of its English reviews stand in for short English
reviews. The labelled reviews in tests/mining/kpa/invented_languages.csv are invented.
"""

from argparse import ArgumentParser
from pathlib import Path

from mining.kpa import sentences
from mining.kpa.language import is_foreign
from mining.kpa.verdicts import is_bare
from mining.neural.training.corpus import read_rows

INVENTED = Path(__file__).parents[1] / "tests/mining/kpa/invented_languages.csv"
SHORT_WORDS = 8


def count(label: str, picked: list[str], among: list[str], show: bool) -> None:
    print(f"  {label}: {len(picked):,} of {len(among):,}")
    for text in picked[:: len(picked) // 40 + 1] if show else ():
        print(f"      {text[:120]!r}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    print(INVENTED.name)
    for english, label in ((True, "English, taken for foreign"), (False, "foreign, missed")):
        texts = [row["text"] for row in read_rows(INVENTED) if (row["language"] == "en") == english]
        count(label, [text for text in texts if is_foreign(text) == english], texts, options.show)
    for file in options.files:
        print(file.name)
        texts = [row["text"] for row in read_rows(file)]
        foreign = list(filter(is_foreign, texts))
        count("not in English", foreign, texts, options.show)
        count("bare verdicts", list(filter(is_bare, texts)), texts, options.show)
        short = [
            text[start:end]
            for text in sorted(set(texts[::4]) - set(foreign))
            for start, end in sentences.split(text)
            if sentences.count_tokens(text[start:end]) <= SHORT_WORDS
        ]
        for label, test in (("taken for foreign", is_foreign), ("bare", is_bare)):
            count(f"short sentences {label}", list(filter(test, short)), short, options.show)


if __name__ == "__main__":
    main()
