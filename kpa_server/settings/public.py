"""Reading the address at which the public finds kpa, and that of the proxy in front of it."""

import re
import sys
from ipaddress import ip_address

ADDRESS = re.compile(r"https://(?P<host>[a-z0-9]([a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\])(:\d{1,5})?")


def origin_and_host(given: str) -> tuple[str, str]:
    """The origin as browsers spell it, and its host. Both are empty if none is given."""
    if not given.strip():
        return "", ""
    found = ADDRESS.fullmatch(given.strip().lower().removesuffix("/").removesuffix(":443"))
    if found is None:
        sys.exit(
            "KPA_URL must be https:// and a host name, with no path, such as "
            f"https://kpa.example.org. It is “{given}”."
        )
    return found[0], found["host"]


def proxy(given: str) -> str:
    try:
        return given if given in {"", "*"} else str(ip_address(given))
    except ValueError:
        sys.exit(f"KPA_PROXY must be one IP address, or *. It is “{given}”.")
