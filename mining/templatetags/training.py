"""Model versions and their training, on other pages than their own."""

from django import template

from mining.formats.charts import Axis, LineChart, Series
from mining.models import Domain, Job, ModelVersion
from mining.models.versions import BEFORE
from mining.services import versions

register = template.Library()


@register.simple_tag
def latest_version(domain: Domain) -> ModelVersion | None:
    return versions.of_domain(domain).first()


@register.filter
def loss_chart(job: Job) -> LineChart:
    line = Series("Loss", range(1, len(job.losses) + 1), job.losses)
    ends = Axis(ticks={1: "Start", len(job.losses): "Now" if job.active else "End"})
    return LineChart("Training loss", [line], ends, Axis("Loss"), height=110, legend=False)


@register.filter
def paired(metrics: dict[str, float]) -> list[tuple[str, float, float | None]]:
    """Each figure's name, its value, and that of the model before it, if that was measured."""
    earlier = {BEFORE.format(name) for name in metrics}
    own = sorted(metrics.keys() - earlier)
    return [(name, metrics[name], metrics.get(BEFORE.format(name))) for name in own]


@register.filter
def spaced(name: str) -> str:
    """`average_precision` as a heading."""
    return (name[:1].upper() + name[1:]).replace("_", " ")
