"""Growing an analysed domain by copying its rows, which needs no encoding."""

from django.db import connection, transaction
from django.db.models import F, Max, Model

from mining.models import (
    AnalysedReview,
    Analysis,
    Business,
    BusinessSummary,
    Match,
    Review,
    Salience,
    Sentence,
)

_BUSINESSES = "SELECT business_id FROM mining_businesssummary WHERE analysis_id = {analysis}"
_OWN = "analysis_id = {analysis} AND business_id IS NOT NULL"
_ROWS: dict[type[Model], str] = {
    Business: f"id IN ({_BUSINESSES})",
    Review: f"business_id IN ({_BUSINESSES})",
    Sentence: f"review_id IN (SELECT id FROM mining_review WHERE business_id IN ({_BUSINESSES}))",  # noqa: S608
    Match: _OWN,
    AnalysedReview: _OWN,
    Salience: _OWN,
    BusinessSummary: _OWN,
}


@transaction.atomic
def multiply(analysis: Analysis, times: int) -> None:
    """Each business gets `times - 1` twins, with all their reviews, sentences and matches."""
    last = {model: model._default_manager.aggregate(it=Max("pk"))["it"] for model in _ROWS}
    with connection.cursor() as cursor:
        for model, condition in _ROWS.items():
            for copy in range(1, times):
                columns = {}
                for field in model._meta.concrete_fields:
                    name = connection.ops.quote_name(field.column)
                    target = model if field.primary_key else field.related_model
                    columns[name] = f"{name} + {copy * last[target]}" if target in last else name
                    if model is Business and field.name in ("key", "name"):
                        columns[name] = f"{name} || ' ({copy + 1})'"
                table = model._meta.db_table
                cursor.execute(
                    f"INSERT INTO {table} ({', '.join(columns)}) "  # noqa: S608
                    f"SELECT {', '.join(columns.values())} FROM {table} "
                    f"WHERE +id <= {last[model]} AND {condition.format(analysis=analysis.pk)}"
                )
    analysis.saliences.filter(business=None).update(reviews=F("reviews") * times)
    counts = "reviews", "bare_reviews", "foreign_reviews", "sentences"
    Analysis.objects.filter(pk=analysis.pk).update(**{it: F(it) * times for it in counts})
