"""Starting an analysis."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from mining.access import Role, requires
from mining.errors import InputError
from mining.kpa.presets import PRESETS
from mining.models import Domain
from mining.neural.profiles import FAST, THOROUGH
from mining.services import overview, starting

SOURCES = {
    "mine": "Mine new key points from the reviews",
    "current": "Keep the current key points, and match the reviews to them again",
    "file": "Use my own list",
}
PROFILES = {
    "": "Automatic: thorough if the server has a GPU, else fast",
    FAST: "Fast: one quick reading of each sentence",
    THOROUGH: "Thorough: a second model checks doubtful matches, so fewer are wrong",
}


class AnalysisForm(forms.Form):
    source = forms.ChoiceField(label="Key points", widget=forms.RadioSelect, initial="mine")
    file = forms.FileField(
        required=False,
        label="Your list",
        help_text="A CSV file with the columns key_point and polarity (positive or negative).",
        widget=forms.FileInput(attrs={"accept": ".csv"}),
    )
    profile = forms.ChoiceField(
        label="How carefully to match",
        required=False,
        widget=forms.RadioSelect,
        initial="",
        help_text="Without a GPU, thorough takes several times as long. The domain keeps this "
        "profile for new reviews and edited key points.",
    )
    preset = forms.ChoiceField(
        choices=[(name, name.capitalize().replace("-ft", " FT")) for name in PRESETS],
        help_text="“Paper” mines as the published experiment did: shorter key points, from a "
        "quarter of the businesses with 50 reviews or more. It needs a large domain. “Paper FT” "
        "adds its filter on key point quality.",
    )

    def __init__(self, *args: Any, domain: Domain) -> None:
        super().__init__(*args)
        analysed = domain.analysis is not None
        offered = {key: label for key, label in SOURCES.items() if analysed or key != "current"}
        self.fields["source"].choices = offered  # type: ignore[attr-defined]
        self._own = self.initial["profile"] = domain.bundle.profile if domain.bundle else ""
        profiles = {key: label for key, label in PROFILES.items() if key or not self._own}
        self.fields["profile"].choices = profiles  # type: ignore[attr-defined]
        if overview.reviews_changed(domain):
            # New reviews are no reason to replace the key points that readers know.
            self.initial["source"] = "current"

    def clean_profile(self) -> str:
        """Only a change is passed on, since naming a profile also takes up its newest models."""
        chosen: str = self.cleaned_data["profile"]
        return "" if chosen == self._own else chosen

    def clean_file(self) -> list[tuple[str, str]]:
        if self.cleaned_data.get("source") != "file":
            return []
        if self.cleaned_data["file"] is None:
            raise forms.ValidationError("Choose the file that lists your key points.")
        try:
            return starting.uploaded_key_points(self.cleaned_data["file"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


@requires(Role.ANALYST)
def analysis_new(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = AnalysisForm(*sent, domain=domain)
    if form.is_valid():
        try:
            starting.start_analysis(
                domain,
                request.user,
                mine=form.cleaned_data["source"] == "mine",
                preset=form.cleaned_data["preset"],
                profile=form.cleaned_data["profile"],
                key_points=form.cleaned_data["file"],
            )
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect("domain-detail", slug)
    return render(request, "mining/analysis_new.html", {"domain": domain, "form": form})
