"""Starts the `roundpost` command, with our `config`, `core` and the rest ahead of anyone else's."""

import sys
from pathlib import Path


def main() -> int:
    here = Path(__file__).resolve().parent
    # Our packages are inside this one in the wheel, and beside it in a checkout. Workers inherit the path.
    sys.path.insert(0, str(here if (here / "config").is_dir() else here.parent))

    from config import cli

    return cli.main()


if __name__ == "__main__":
    raise SystemExit(main())
