"""The paper's two labelling tasks (appendices A and B): what is asked, and what may be answered."""

from collections.abc import Mapping
from dataclasses import dataclass

from mining.errors import InputError

Answers = dict[str, str]


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    key: str


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    text: str
    options: tuple[Option, ...]

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(option.value for option in self.options)

    def label(self, value: str) -> str:
        return self.options[self.values.index(value)].label


@dataclass(frozen=True)
class Task:
    name: str
    title: str
    judgments: int
    seconds: int
    questions: tuple[Question, ...]
    guidelines: str

    def validate(self, answers: object, *, partial: bool = False) -> Answers:
        """The answers in the order asked. `partial` lets questions be left out."""
        names = [question.name for question in self.questions]
        if not isinstance(answers, Mapping) or not answers or not set(answers) <= set(names):
            raise InputError(f"Give the answers by question: {', '.join(names)}.")
        asked = [q for q in self.questions if q.name in answers or not partial]
        for question in asked:
            if answers.get(question.name) not in question.values:
                raise InputError(
                    f"The answer to “{question.name}” must be one of: {', '.join(question.values)}."
                )
        return {question.name: answers[question.name] for question in asked}


def is_correct(answers: Answers, expected: Answers) -> bool:
    """An item with known answers lists only the questions whose answer is beyond doubt."""
    return all(answers[name] == value for name, value in expected.items())


def _options(**labels: str) -> tuple[Option, ...]:
    return tuple(Option(*pair, key=str(key)) for key, pair in enumerate(labels.items(), 1))


QUALITY = Task(
    name="quality",
    title="Key point quality",
    judgments=10,
    seconds=15,
    questions=(
        Question(
            "valid",
            "Valid",
            "Does the sentence make sense on its own?",
            _options(yes="Yes", no="No"),
        ),
        Question(
            "sentiment",
            "Sentiment",
            "How does the writer feel about the business?",
            _options(
                positive="Positive",
                negative="Negative",
                mixed="Mixed",
                neutral="Neutral or unclear",
            ),
        ),
        Question(
            "informative",
            "Informative",
            "Could it describe an aspect of another business in this category?",
            _options(
                yes="Yes",
                too_specific="No, too specific",
                no_aspect="No, names no aspect",
                not_informative="No, not informative",
            ),
        ),
        Question(
            "multiple_aspects",
            "Several aspects",
            "Does it cover more than one separate aspect?",
            _options(yes="Yes", no="No"),
        ),
    ),
    guidelines="""\
You will read short sentences from customer reviews, each with the kind of business it is about. \
We are looking for sentences that could stand as one line in a summary of many reviews.

An aspect is one feature of what a business offers: its prices, how friendly its staff are, how \
clean it is, where it is.

1. Does it make sense on its own? Small slips and short phrases are fine: “Very freindly staff” \
is a Yes. “And that one too” means nothing without the text around it, so it is a No.

2. How does the writer feel? “The wait was endless” is Negative. “Cheap but dirty” is Mixed. \
“We went on a Monday” is Neutral.

3. Could it describe an aspect of another business of the same kind? “Prices are fair” is a Yes. \
“Ask for Marta upstairs” is too specific: it fits this business alone. “Loved it!” names no \
aspect. “They have a door” mentions something, but is not informative.

4. Does it cover more than one separate aspect? “Low prices and quick service” is a Yes. “Kind, \
patient staff” says two things about one aspect, so it is a No.""",
)

MATCH = Task(
    name="match",
    title="Key point matching",
    judgments=8,
    seconds=8,
    questions=(
        Question(
            "match",
            "Match",
            "Does the key point match the sentence?",
            _options(yes="Yes", no="No", faulty="Faulty key point"),
        ),
    ),
    guidelines="""\
You will read a sentence from a customer review, and a key point: a short statement that could \
stand in a summary of many reviews. Decide whether the writer of the sentence makes that point.

Answer Yes if the key point gives the gist of the sentence, or if something said in the sentence \
directly supports it. “They remembered our names and always had a smile” matches “The staff are \
friendly”. The sentence may make other points as well.

Answer No if the two merely share a topic, if they disagree, or if you would have to guess. “The \
staff were quick” does not match “The staff are friendly”.

Answer Faulty key point if the key point itself is broken or unclear, whatever the sentence says. \
“And the other one too” is faulty.""",
)

TASKS = {task.name: task for task in (QUALITY, MATCH)}
