"""Waitress writes a whole body to disk before Django sees the request. This asks first."""

from copy import copy
from typing import Any

from django.db import connections
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from kpa_server.intake.bodies import allowance
from mining.formats import limits


class _Parser(HTTPRequestParser):
    adj: Any
    content_length: int
    unread = False

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if not self.chunked and self.content_length <= limits.BODY_BYTES:
            return
        most = self._most()
        if self.chunked:
            # Its length is not known, so waitress counts it as it comes.
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = most
        elif self.content_length > most:
            # Django gets the headers alone, and words the refusal.
            self.unread, self.expect_continue = True, False
            self.body_rcv, self.content_length = None, 0
            self.headers["CONNECTION"] = "close"

    def received(self, data: bytes) -> int:
        used: int = super().received(data)
        # Or the body's first bytes would be taken for another request.
        return len(data) if self.unread else used

    def _most(self) -> int:
        meta = {f"HTTP_{name}": value for name, value in self.headers.items()} | self.headers
        try:
            return allowance(self.path.encode("latin-1").decode(errors="replace"), meta).most
        finally:
            # No request ends in this thread, so nothing else would close them.
            connections.close_all()


class Channel(HTTPChannel):
    parser_class = _Parser
