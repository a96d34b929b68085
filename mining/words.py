"""Numbers in the sentences of services and pages."""


def counted(number: int, nouns: str) -> str:
    """`nouns` is such as "review", or "business,businesses" for an irregular plural."""
    one, _, many = nouns.partition(",")
    return f"{number:,} {one if number == 1 else many or one + 's'}"
