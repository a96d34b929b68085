from mining.models import Business
from mining.services import bulk, cascade, domains

FIELDS = ("domain", "key", "name", "region", "renamed")


def test_rows_keep_their_order_and_their_text_across_batches(db):
    domain = domains.create("Inns")
    rows = [(domain.pk, str(n), f"100%s 'Inn' {n}", "", False) for n in range(bulk.BATCH_ROWS + 1)]
    bulk.insert_rows(Business, FIELDS, iter(rows))
    assert list(Business.objects.order_by("pk").values_list(*FIELDS)) == rows
    cascade.delete(Business.objects.exclude(key="7"))
    assert Business.objects.get().key == "7"
