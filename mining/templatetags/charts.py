"""`{% load charts %}{% chart line_chart %}` draws a mining.formats.charts.LineChart."""

from django import template
from django.utils.safestring import SafeString

from mining.formats.charts import LineChart

register = template.Library()


@register.simple_tag
def chart(line_chart: LineChart) -> SafeString:
    return SafeString(line_chart.svg())
