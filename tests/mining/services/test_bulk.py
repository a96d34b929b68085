from mining.models import Business
from mining.services import bulk, domains


def test_rows_keep_their_order_and_their_text_across_batches(db):
    domain = domains.create("Inns")
    rows = [(domain.pk, str(n), f"100%s 'Inn' {n}") for n in range(bulk.BATCH_ROWS + 1)]
    bulk.insert_rows(Business, ("domain", "key", "name"), iter(rows))
    assert list(Business.objects.order_by("pk").values_list("domain", "key", "name")) == rows
    bulk.delete_rows(Business.objects.exclude(key="7"))
    assert Business.objects.get().key == "7"
