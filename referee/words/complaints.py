"""Errors and warnings for the terminal, which is always English."""

import sys


def complain(message: object) -> None:
    print(f"referee: {message}", file=sys.stderr)
