from random import Random

import pytest

from mining.neural.tuning import batches
from mining.neural.tuning.settings import Examples, Settings, Task


@pytest.mark.parametrize("seed", range(10))
def test_each_epoch_holds_every_example_once_wherever_it_resumes(seed):
    random = Random(seed)
    examples = Examples(Task.MASKED_LM, ["a" * random.randrange(50) for _ in range(1 + seed * 17)])
    settings = Settings(epochs=2, batch_size=random.randrange(1, 9), seed=seed)
    steps = [rows.tolist() for rows in batches.schedule(examples, settings, 0)]
    for epoch in (steps[: len(steps) // 2], steps[len(steps) // 2 :]):
        assert sorted(row for rows in epoch for row in rows) == list(range(len(examples)))
    start = random.randrange(len(steps))
    assert [rows.tolist() for rows in batches.schedule(examples, settings, start)] == steps[start:]
