import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from annotation.services import group_commit
from annotation.services.group_commit import committed
from mining.errors import InputError
from mining.models import Domain


@pytest.mark.django_db(transaction=True)
def test_each_caller_gets_their_own_outcome_and_a_refusal_costs_the_others_nothing():
    def call(number):
        @transaction.atomic
        def work():
            domain = Domain.objects.create(name=number, slug=number)
            if number % 3 == 0:
                raise InputError(number)
            return domain.pk

        try:
            return Domain.objects.get(pk=committed(work, number % 2)).name
        except InputError as error:
            return error.args[0]
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(call, range(30))) == [str(n) if n % 3 else n for n in range(30)]
    assert Domain.objects.count() == 20


@pytest.mark.django_db(transaction=True)
def test_a_group_takes_its_locks_in_one_order_however_it_arrived():
    done = []

    def call(row, name):
        committed(lambda: done.append(name), row)
        connection.close()

    with ThreadPoolExecutor(4) as pool, group_commit._turn:
        for waiting, sent in enumerate([(1, "a"), (2, "b"), (1, "c"), (2, "d")]):
            pool.submit(call, *sent)
            while len(group_commit._waiting) == waiting:
                time.sleep(0.001)
    assert done == ["b", "d", "a", "c"]
