import pytest

from mining.models import Business
from mining.services import summaries


@pytest.mark.parametrize(
    ("name", "search"),
    [
        ("Café Noël", "CAFÉ noel"),
        ("CAFE", "cafe\u0301"),
        ("Joe’s", "joe's"),
        ("Отель", "ОТЕЛЬ"),
        ("東京ホテル 서울", "ホテル 서울"),
        ("B&B [No. 1] (a+b) \\", "b&b [no. (a+b) \\"),
    ],
)
def test_a_business_is_found_whatever_the_case_and_accents(hotels, name, search):
    Business.objects.filter(name="Harbour Inn").update(name=name)
    assert [row.business.name for row in summaries.businesses(hotels, search)] == [name]
    assert not summaries.businesses(hotels, ".*")
