"""How a budget of judgments is spent: a few random items in full, then rounds of chosen ones."""

ROUND_ITEMS = 200
SMALLEST_ROUND = 5
MIN_BUDGET = 50
PAPER_QUARTER = 5000


def opening(budget: int, judgments_per_item: int, min_shared: int) -> int:
    """How many random items are judged in full: enough for a κ, if a fifth of the budget allows."""
    return max(1, min(min_shared, budget // (5 * judgments_per_item)))


def round_size(left: int) -> int:
    """How many items to pick next. Half of what is left is kept for second opinions."""
    size = min(ROUND_ITEMS, left // 2)
    return size if size >= SMALLEST_ROUND else 0
