# ruff: noqa: E501
import pytest

from mining.errors import InputError
from mining.formats.options import Question
from tests.review_files import read, reading, table, texts

TEXT = "The soup was cold."
DAY = "2026-03-14"

# Each holds one review of two stars, written by Ann.
EXPORTS = {
    "Google Play": (
        f"reviewId,userName,userImage,content,score,thumbsUpCount,at,replyContent,repliedAt,appId\ngp:1,Ann,http://x/a,{TEXT},2,5,{DAY} 10:00:00,We are so sorry about it.,2026-03-20,com.soup",
        ("com.soup", DAY, TEXT),
    ),
    "Play Console": (
        f"Package Name,App Version Code,Reviewer Language,Device,Review Submit Date and Time,Review Last Update Date and Time,Star Rating,Review Title,Review Text,Developer Reply Text\ncom.soup,7,en,x1,{DAY}T10:00:00Z,2026-04-01T10:00:00Z,2,,{TEXT},We are so sorry.".encode("utf-16"),
        ("com.soup", DAY, TEXT),
    ),
    "App Store feed": (
        {"feed": {"author": {"name": {"label": "Store"}}, "title": {"label": "Customer Reviews"}, "entry": [{"author": {"name": {"label": "Ann"}}, "updated": {"label": f"{DAY}T01:00:00-07:00"}, "im:rating": {"label": "2"}, "id": {"label": "9912"}, "title": {"label": "Meh"}, "content": {"label": TEXT, "attributes": {"type": "text"}}}]}},
        ("reviews", DAY, f"Meh\n{TEXT}"),
    ),
    "Trustpilot": (
        f"Review Id,Review Created (UTC),Review Consumer User Id,Review Username,Review User Email,Review Title,Review Content,Review Stars,Company Response,Location Name\n5f3a,{DAY} 10:00,u9,Ann,ann@example.com,The soup was…,{TEXT},2,Sorry to hear about that.,Leeds",
        ("Leeds", DAY, TEXT),
    ),
    "Trustpilot API": (
        {"reviews": [{"id": "5f3a", "consumer": {"displayName": "Ann", "displayLocation": "Hull"}, "businessUnit": {"id": "b7", "displayName": "Soup Co"}, "stars": 2, "title": "Meh", "text": TEXT, "createdAt": f"{DAY}T10:00:00Z", "companyReply": {"text": "Sorry to hear about that."}}], "links": [{"href": "x"}]},
        ("Soup Co", DAY, f"Meh\n{TEXT}"),
    ),
    "Booking extranet": (
        f"Review date,Guest name,Reservation number,Review title,Positive review,Negative review,Review score,Staff,Cleanliness,Location,Property reply\n{DAY} 10:00:00,Ann,4411,,,{TEXT},4,10,7.5,10,Sorry to hear about that.",
        ("reviews", DAY, TEXT),
    ),
    "Booking dump": (
        f"Hotel_Address,Review_Date,Average_Score,Hotel_Name,Reviewer_Nationality,Negative_Review,Review_Total_Negative_Word_Counts,Positive_Review,Reviewer_Score,days_since_review\n1 Quay Road Leeds,3/14/2026,8.4,Soup Inn, Ireland , {TEXT} ,4,No Positive,4.0,3 days",
        ("Soup Inn", DAY, TEXT),
    ),
    "Datafiniti": (
        f"id,address,categories,city,name,reviews.date,reviews.dateAdded,reviews.rating,reviews.text,reviews.title,reviews.userCity,reviews.username\nAV1,1 Quay Road,Hotels,Leeds,Soup Inn,{DAY}T00:00:00Z,2026-05-01,2,{TEXT},Meh,Hull,Ann",
        ("Soup Inn", DAY, f"Meh\n{TEXT}"),
    ),
    "Outscraper": (
        f"name,place_id,rating,reviews,review_id,author_title,review_text,owner_answer,review_rating,review_datetime_utc\nSoup Inn,ChI1,4.6,310,Cz9,Ann,{TEXT},Sorry to hear about that.,2,03/14/2026 10:00:00",
        ("Soup Inn", DAY, TEXT),
    ),
    "Apify maps": (
        [{"title": "Soup Inn", "placeId": "ChI1", "totalScore": 4.6, "name": "Ann", "reviewerId": "77", "reviewId": "Cz9", "text": "Die Suppe war kalt.", "textTranslated": TEXT, "publishAt": "a month ago", "publishedAtDate": f"{DAY}T10:00:00.000Z", "stars": 2, "rating": None, "responseFromOwnerText": "Sorry to hear about that.", "reviewImageUrls": []}],
        ("Soup Inn", DAY, TEXT),
    ),
    "Apify TripAdvisor": (
        [{"id": "88812", "locationId": "55", "publishedDate": DAY, "travelDate": "2026-02", "rating": 2, "title": "Meh", "text": TEXT, "user": {"name": "Ann", "userLocation": {"name": "Hull"}}, "ownerResponse": {"text": "Sorry about that."}, "subratings": [{"name": "Value", "value": 5}], "placeInfo": {"id": "55", "name": "Soup Inn", "rating": 4.5}}],
        ("Soup Inn", DAY, f"Meh\n{TEXT}"),
    ),
    "Google Places": (
        {"result": {"name": "Soup Inn", "rating": 4.6, "reviews": [{"author_name": "Ann", "rating": 2, "relative_time_description": "a month ago", "text": TEXT, "time": 1773482400}]}, "status": "OK"},
        ("Soup Inn", DAY, TEXT),
    ),
    "places with their reviews": (
        [{"name": "Soup Inn", "description": "A small inn by the quay.", "rating": 4.6, "reviews": [{"name": "Ann", "rating": 2, "date": DAY, "text": TEXT}]}, {"name": "New Inn", "reviews": []}],
        ("Soup Inn", DAY, TEXT),
    ),
    "TripAdvisor, one hotel a file": (
        {"Reviews": [{"Ratings": {"Service": "5", "Overall": "2.0"}, "AuthorLocation": "Hull", "Title": "Meh", "Author": "Ann", "ReviewID": "UR1", "Content": TEXT, "Date": "March 14, 2026"}], "HotelInfo": {"Name": "Soup Inn", "HotelID": "55"}},
        ("Soup Inn", DAY, f"Meh\n{TEXT}"),
    ),
    "Amazon TSV": (
        f'marketplace\tcustomer_id\treview_id\tproduct_id\tproduct_parent\tproduct_title\tproduct_category\tstar_rating\treview_headline\treview_body\treview_date\nUS\t1\tR1\tB01\t9\t"Big Soup\tGrocery\t2\tTwo Stars\t{TEXT}<br />\t{DAY}',
        ('"Big Soup', DAY, TEXT),
    ),
    "Amazon 2023": (
        [{"rating": 2.0, "title": "Meh", "text": TEXT, "images": [], "asin": "B01", "parent_asin": "B00", "user_id": "Ann", "timestamp": 1773482400000}],
        ("B00", DAY, f"Meh\n{TEXT}"),
    ),
    "Amazon food": (
        f"Id,ProductId,UserId,ProfileName,HelpfulnessNumerator,Score,Time,Summary,Text\n1,B01,A1,Ann,1,2/5,1773482400,Meh,{TEXT}",
        ("B01", DAY, f"Meh\n{TEXT}"),
    ),
    "Glassdoor": (
        f"firm,date_review,job_title,location,overall_rating,work_life_balance,headline,pros,cons\nSoup Co,{DAY},Line cook,Leeds,2,5,Meh,Nothing,{TEXT}",
        ("Soup Co", DAY, f"Meh\n{TEXT}"),
    ),
    "a survey": (
        f'Timestamp,Your name,Email address,Which branch did you visit?,How would you rate your visit overall? (1-5),How would you rate the wine?,What did you like?,What could we improve?\n2026/03/14 10:00:00 AM GMT+1,Ann Mary Lee,ann@example.com,Leeds,2,5,The bread was fresh.,{TEXT}',
        ("Leeds", DAY, f"The bread was fresh.\n{TEXT}"),
    ),
    "a German sheet": (
        f"Name;Filiale;Datum;Bewertung;Kommentar;Antwort\nAnn;Köln;14. März 2026;2 von 5;{TEXT};Das tut uns leid.",
        ("Köln", DAY, TEXT),
    ),
    "capitals": (
        f"HOTELNAME,REVIEWDATE,REVIEWSTAR,SERVICESCORE,REVIEWTEXT,RESPONSETEXT\nSoup Inn,3/14/26,20,50,{TEXT},Sorry to hear about that.",
        ("Soup Inn", DAY, TEXT),
    ),
    "pandas by column": (
        {"hotel": {"0": "Soup Inn"}, "stars": {"0": 2}, "date": {"0": 1773482400000}, "review": {"0": TEXT}},
        ("Soup Inn", DAY, TEXT),
    ),
}  # fmt: skip


@pytest.mark.parametrize("site", EXPORTS)
def test_an_export_reads_without_options(site):
    content, (business, date, text) = EXPORTS[site]
    assert read(content) == [(business, 2, date, text)]


def businesses(*rows, **options):
    return [business for business, *_ in read(table(*rows), **options)]


@pytest.mark.parametrize("branch", ["store_address", "Branch", "address", "city", "store_id"])
def test_a_chain_is_told_apart_by_its_branches(branch):
    rows = [("Soup Co", "North", "Hot"), ("ýýSOUP CO", "South", "Cold"), ("Soup Co", "North", "Ok")]
    assert businesses(("store_name", branch, "review"), *rows) == ["North", "South", "North"]


def test_a_branch_that_first_appears_late_in_the_file_counts():
    rows = [("Soup Co", "North", f"Visit {n}") for n in range(3000)] + [("Soup Co", "South", "Ok")]
    assert set(businesses(("brand", "address", "review"), *rows)) == {"North", "South"}


def test_googles_locations_are_told_apart_by_their_paths():
    reviews = [{"name": f"accounts/1/locations/{n}/reviews/a{n}", "comment": TEXT} for n in (7, 8)]
    assert [review[0] for review in read({"reviews": reviews})] == ["Location 7", "Location 8"]


def test_the_home_towns_of_reviewers_are_not_branches():
    rows = [("Soup Inn", f"Town {n}", f"Visit {n}") for n in range(30)]
    assert set(businesses(("hotel", "location", "review"), *rows)) == {"Soup Inn"}


def test_a_bare_name_is_a_business_only_where_it_has_many_reviews():
    guests = [(f"Person {n % 25}", f"Visit {n}") for n in range(40)]
    inns = [(f"Inn {n % 2}", f"Visit {n}") for n in range(40)]
    assert set(businesses(("name", "review"), *guests)) == {"reviews"}
    assert set(businesses(("name", "review"), *inns)) == {"Inn 0", "Inn 1"}


def test_businesses_that_share_a_name_stay_apart_by_their_ids():
    rows = [("1", "Soup Co", "Hot"), ("2", "Soup Co", "Cold"), ("3", "Pie Co", "Ok")]
    reviews = reading(table(("business_id", "business_name", "text"), *rows)).reviews()
    assert [review[:2] for review in reviews] == [
        ("1", "Soup Co"),
        ("2", "Soup Co (2)"),
        ("3", "Pie Co"),
    ]


def test_a_column_of_sentences_is_the_text_whatever_its_name():
    assert texts(table(("nr", "wat_vond_u"), (1, TEXT))) == [TEXT]


def test_the_longer_of_two_likely_columns_is_the_text():
    assert texts(table(("review", "comment"), ("Negative", TEXT))) == [TEXT]
    assert texts(table(("review", "comment"), (TEXT, "checked"))) == [TEXT]


@pytest.mark.parametrize(
    "rows",
    [
        [("rating", "ResponseText"), (2, "We are sorry to hear this.")],
        [("text", "response"), ("", "We are sorry to hear this.")],
        [("a", "b"), (TEXT, "We are sorry to hear this.")],
    ],
)
def test_an_unclear_text_is_a_question_and_never_the_reply(rows):
    with pytest.raises(Question) as asked:
        read(table(*rows))
    assert asked.value.option == "text_columns"


def test_a_sub_score_is_never_the_rating():
    assert read(table(("service_rating", "text"), (5, TEXT)))[0][1] is None


def test_the_user_can_overrule_every_column():
    content = table(
        ("hotel", "wing", "stars", "food", "text", "x"), ("Inn", "East", 5, 1, "A", "B")
    )
    options = {"business_column": "WING", "stars_column": "food", "scale": 5}
    assert read(content, text_columns=("x", "text"), **options) == [("East", 1, None, "B\nA")]
    assert read(content, business="Mine", stars_column="none") == [("Mine", None, None, "A")]


def test_a_reviewers_name_cannot_be_chosen():
    with pytest.raises(InputError, match="never stored"):
        read(table(("Guest name", "text"), ("Ann", TEXT)), business_column="Guest name")


def test_a_missing_column_is_named_with_those_there_are():
    with pytest.raises(InputError, match=r"no column “day”.*stars, text"):
        read(table(("stars", "text"), (1, TEXT)), date_column="day")


@pytest.mark.parametrize("column", ["id", "", "Unnamed: 0", "index", "reviewer_id"])
def test_a_row_number_is_never_a_reviews_id(column):
    assert not reading(table((column, "text"), (1, "Hot"), (2, "Cold"))).layout.id_column
