"""A blind judge's answers, kept by a hash of the question so that no review text is stored.

Questions without an answer are written to a folder, shuffled, under their guidelines and with
nothing that tells their source. The judge answers `NAME.txt` in `NAME.out`, and the next run
takes those answers in.
"""

import csv
import gzip
import io
from hashlib import sha256
from pathlib import Path

from mining.neural.training.corpus import read_rows

ANSWERS = Path(__file__).parent / "judged.csv.gz"
PER_FILE = 450

GUIDELINES = {
    "match": """Each line is: kind of business ## a review's sentence ## a key point.
Answer 1 if the key point matches the sentence, else 0. It matches if it captures the gist of the
sentence, or is directly supported by a point made in it. Be strict: answer 1 only if 7 of 8 careful
people would. The same topic is not enough: target, claim and polarity must agree. A general key
point matches a specific statement of it, and not the reverse. Wording and intensity may differ.
A key point that is no valid sentence, or is unclear, matches nothing.""",
    "quality": """Each line is: kind of business ## a key point for a summary of its reviews.
Answer 1 if it meets all four criteria, else 0.
Valid: it is an understandable sentence, read alone. A headline such as "Great location" is one.
Sentiment: it is clearly positive or clearly negative.
Informative: it is about an aspect of the business, not a bare verdict, and could be said of other
businesses of the kind: it names no person, business or other such particular.
Single aspect: it does not discuss two independent aspects.""",
    "repeats": """Each line is: kind of business ## a list of key points, separated by |.
Answer with how many would have to go so that none repeats another. Two repeat each other if they
make the same point, in other words or more strongly. A narrower point that adds information
("Staff is rude" under "Service is bad") is no repeat.""",
}


class Judge:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._known = {row["question"]: int(row["answer"]) for row in read_rows(ANSWERS)}
        self._open: dict[str, set[str]] = {task: set() for task in GUIDELINES}
        if folder:
            self._take_in(folder)

    def answer(self, task: str, *parts: str) -> int | None:
        question = " ## ".join(" ".join(part.split()) for part in parts)
        if (found := self._known.get(_digest(task, question))) is None:
            self._open[task].add(question)
        return found

    def ask(self) -> int:
        """Write out the open questions, and return their number."""
        for task, questions in self._open.items() if self._folder else ():
            # In the order of their hashes, which is as good as shuffled.
            ordered = sorted(questions, key=lambda question: _digest("", question))
            for start in range(0, len(ordered), PER_FILE):
                part = ordered[start : start + PER_FILE]
                numbered = "".join(f"{n}\t{question}\n" for n, question in enumerate(part, 1))
                name = f"{task}-{_digest(task, numbered)[:6]}"
                how = f"Write {name}.out, with a line's number and your answer on each line."
                text = f"{GUIDELINES[task]}\n{how}\n\n{numbered}"
                (self._folder / f"{name}.txt").write_text(text, encoding="utf-8")
        return sum(map(len, self._open.values()))

    def _take_in(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for path in sorted(folder.glob("*.out")):
            asked = path.with_suffix(".txt").read_text(encoding="utf-8").partition("\n\n")[2]
            questions = dict(line.split("\t") for line in asked.splitlines())
            for number, answer in map(str.split, path.read_text().strip().splitlines()):
                digest = _digest(path.name.partition("-")[0], questions[number])
                self._known.setdefault(digest, int(answer))
        table = io.StringIO()
        csv.writer(table).writerows([("question", "answer"), *sorted(self._known.items())])
        ANSWERS.write_bytes(gzip.compress(table.getvalue().encode(), mtime=0))


def _digest(task: str, question: str) -> str:
    return sha256(f"{task} {question}".encode()).hexdigest()[:12]
