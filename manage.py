#!/usr/bin/env python
"""Django's usual entry point. It does what the `roundpost` command does."""

from config.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
