import numpy as np
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mining.services import ledgers, opinions
from tests.reported import add, reported_domain, some


def read(analysis):
    with CaptureQueriesContext(connection) as queries:
        return ledgers.of(analysis), [it["sql"] for it in queries]


def test_a_new_process_reads_the_file_and_then_only_what_is_new(db):
    domain = reported_domain(some("Inn", 2, 3, trip="família"))
    with opinions.writing(domain.analysis):
        pass
    first = ledgers.of(domain.analysis)
    ledgers.forget()
    again, queries = read(domain.analysis)
    assert not [it for it in queries if "mining_review" in it]
    np.testing.assert_equal([again.reviews, again.matches], [first.reviews, first.matches])
    assert again.extras["trip"].values == ["família"]

    add(domain, some("Inn", 1, 1))
    ledgers.forget()
    grown, queries = read(domain.analysis)
    assert (len(grown), len(grown.matches["id"])) == (4, 3)
    [matches] = [it for it in queries if '"score"' in it]
    assert matches.endswith(f"IN ({grown.reviews['id'][-1]})")
