#!/usr/bin/env python
"""The `kpa` command, for a checkout."""

from kpa_server.cli import main

if __name__ == "__main__":
    main()
