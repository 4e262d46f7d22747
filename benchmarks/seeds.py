"""A benchmark draws a fresh seed unless it is given one, so that nothing can be tuned to it."""

import argparse
import secrets


def seeded_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--seed", type=int, default=10_000 + secrets.randbelow(10**9), help="(default: a fresh one)"
    )
    return parser


def parsed(parser: argparse.ArgumentParser) -> argparse.Namespace:
    arguments = parser.parse_args()
    print(f"Seed: {arguments.seed}", flush=True)
    return arguments
