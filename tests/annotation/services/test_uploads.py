import json
from collections import Counter

import pytest
from django.db import connection, transaction

from annotation.services import campaigns, exports, sources, standing, uploads
from mining.errors import InputError
from tests.annotation.judged import NO, YES, judge, labels_of, own_items, running, upload

pytestmark = pytest.mark.django_db


def exported(campaign, name):
    return b"".join(exports.attachment(campaign, name)).decode()


@pytest.fixture
def draft():
    return campaigns.create(None, "match", "team", name="Elsewhere")


@pytest.mark.parametrize("name", ["judgments.csv", "judgments.jsonl"])
def test_exported_judgments_are_pseudonymous_and_import_again_once(draft, name):
    campaign = running(preset="team")
    campaign.items.filter(pk=own_items(campaign)[0].pk).update(text="=1+1")
    judge(campaign, "worker-secret", [YES, NO], seconds=0.1371000000005588)
    text = exported(campaign, name)
    assert ("0.14" in text, "0.137" in text) == (True, False)
    assert "worker-secret" not in text
    assert ("'=1+1" in text) == name.endswith("csv")
    assert uploads.import_judgments(draft, upload(text)) == (2, 2, 0)
    assert sorted(labels_of(draft)) == sorted(labels_of(campaign))
    assert draft.items.filter(text="=1+1").exists()
    for target in (draft, campaign):
        assert uploads.import_judgments(target, upload(text)) == (0, 0, 2)


def test_judgments_can_name_uploaded_items_by_id_and_answers_by_label(draft):
    file = upload("Item;Sentence;Key point\nx1;Kind people;Good staff\n")
    assert sources.extend(draft, sources.Source(file), None) == 1
    uploads.import_judgments(draft, upload("item,annotator,answer\nx1,ann,Faulty key point\n"))
    row = json.loads(exported(draft, "labels.jsonl"))
    assert (row["item"], row["label"], row["votes"]) == (
        "x1",
        "incorrect",
        {"match": {"faulty": 1}},
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",S,K,ann,maybe", "Row 2 of upload.csv: The answer to “match” must be one of"),
        ("x9,,,ann,yes", "Row 2 names the item “x9”"),
        (",S,,ann,yes", "Row 2 of upload.csv names no item"),
        (",S,K,,yes", "has no annotator"),
        (f",S,{'K' * 301},ann,yes", "over 300 characters"),
    ],
)
def test_one_bad_row_stores_nothing(draft, row, message):
    text = f"item,sentence,key_point,annotator,match\n,Fine,K,ann,yes\n{row}\n"
    with pytest.raises(InputError, match=message):
        uploads.import_judgments(draft, upload(text))
    assert (own_items(draft), draft.participants.count()) == ([], 0)


def test_nothing_is_exported_from_someone_who_withdrew(analyst):
    campaign = running()
    standing.decide(judge(campaign, "a", [YES]), "withdrawn", "Asked", analyst)
    assert exported(campaign, "judgments.jsonl") == ""


@pytest.mark.django_db(transaction=True)
def test_no_transaction_waits_while_a_file_of_items_is_read():
    in_transaction = []

    def watched(sentence):
        file = upload(f"sentence\n{sentence}\n")
        chunks = file.chunks
        file.chunks = lambda *size: in_transaction.append(connection.in_atomic_block) or chunks()
        return sources.Source(file)

    campaign = campaigns.create(None, "quality", name="Own", source=watched("Kind people"))
    sources.extend(campaign, watched("Soft beds"), None)
    assert (in_transaction, len(own_items(campaign))) == ([False, False], 2)


@pytest.mark.django_db(transaction=True)
def test_a_long_file_of_judgments_is_stored_in_parts_and_its_earliest_are_kept(draft):
    pairs = [(name, number) for name in "edcbae" for number in range(201)]
    lines = "".join(f"Sentence {number},Good staff,{name},yes\n" for name, number in pairs)
    committed = []

    def watch(execute, sql, *rest):
        if sql.startswith('INSERT INTO "annotation_judgment"'):
            transaction.on_commit(lambda: committed.append(draft.judgments.count()))
        return execute(sql, *rest)

    with connection.execute_wrapper(watch):
        done = uploads.import_judgments(
            draft, upload(f"sentence,key_point,annotator,match\n{lines}")
        )
    assert (done, set(committed)) == ((1005, 201, 201), {834, 1005})
    kept = draft.judgments.filter(kept=True).values_list("participant__external_id", flat=True)
    assert Counter(kept) == dict.fromkeys("edc", 201)
