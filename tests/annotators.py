"""Campaigns of invented items, and simulated annotators who reach them over real HTTP."""

import json
import re
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from annotation.models import Campaign, Item
from annotation.services import answering, batches, joining, materials

YES, NO = {"match": "yes"}, {"match": "no"}


def running_campaign(items=20, task="match", preset="crowd", **settings):
    """With no checks and no qualification, unless `settings` ask for them."""
    usual = {"name": "Invented", "state": "running", "check_share": 0, "pass_mark": 0}
    campaign = Campaign.from_preset(task, preset, **usual | settings)
    campaign.save()
    Item.objects.bulk_create(
        Item(
            campaign=campaign,
            position=number,
            needed=campaign.judgments_per_item,
            category="Hotels",
            text=f"The room {number} was very clean.",
            key_point="The rooms are clean" if task == "match" else "",
        )
        for number in range(items)
    )
    materials.add_default_items(campaign)
    return campaign


def at_work(campaign, name, source="invited", session=""):
    """The key of a batch whose owner has consented and read the guidelines."""
    key = joining.join(campaign, source, name, session).key
    with batches.opened(key) as batch:
        joining.consent(batch, str(materials.current_consent(campaign).version), agreed=True)
        joining.read_guidelines(batch)
        joining.settle(batch)
    return key


def answer(key, count=1000, answers=YES):
    """Answer up to `count` items, and return where the batch then stands."""
    standing = answering.resume(key)
    for _ in range(count):
        if not standing["items"]:
            break
        standing = answering.submit(key, standing["items"][0]["id"], answers, 5)
    return standing


class HttpAnnotator:
    """Follows an invitation link, then makes the labelling screen's calls, a connection each."""

    def __init__(self, url, campaign_key):
        self.host, self.link = urlsplit(url).netloc, f"{url}/join/{campaign_key}/"
        self.browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.begin()

    def begin(self):
        """Start a batch, agreeing to whatever comes first."""
        page = self._open(self.link)[1]
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
        address, page = self._open(self.link, csrfmiddlewaretoken=token)
        if 'name="agree"' in page:
            self._open(address, agree="yes", version=1)
            self._open(address, read="yes")
        self.api = f"/api/v1{urlsplit(address).path}"
        self.resume()

    def resume(self):
        self.standing = self.post(self.api, {})

    def answer(self, choose):
        """Answer the next item with `choose(item)`, and receive those after it."""
        item = self.standing["items"][0]
        answer = {"id": item["id"], "answers": choose(item), "seconds": 5}
        self.standing = self.post(f"{self.api}answers/", answer)

    def post(self, path, body):
        connection = HTTPConnection(self.host)
        headers = {"Content-Type": "application/json", "Connection": "close"}
        connection.request("POST", path, json.dumps(body).encode(), headers)
        with connection.getresponse() as response:
            assert response.status == 200, response.read()
            return json.load(response)

    def _open(self, address, **form):
        with self.browser.open(address, urlencode(form).encode() or None) as response:
            return response.url, response.read().decode()
