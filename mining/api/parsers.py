"""Django REST framework's parsers, but they refuse what no request may hold."""

from typing import Any

from rest_framework import parsers

from mining.formats import values


class JSONParser(parsers.JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            data = super().parse(*args, **kwargs)
        except RecursionError:
            raise values.too_deep() from None
        values.check(data)
        return data


class FormParser(parsers.FormParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        data = super().parse(*args, **kwargs)
        values.check(dict(data.lists()))
        return data


class MultiPartParser(parsers.MultiPartParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        parsed = super().parse(*args, **kwargs)
        values.check(dict(parsed.data.lists()))
        return parsed
