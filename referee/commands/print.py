"""Write the built-in deck and its rule sheet as a PDF."""

import argparse
from pathlib import Path

from calibration.outputs import write_keeping
from calibration.printing.sheets import PAPERS, print_and_play
from referee.storage.settings import load_settings
from referee.window.language import speak, usual_paper
from referee.words.catalogue import LANGUAGES
from referee.words.rule_sheet import rule_sheet
from rules.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT.pdf")
    parser.add_argument(
        "--paper", type=str.lower, choices=tuple(PAPERS), help="default: what is usual in your country"
    )
    parser.add_argument(
        "--language", choices=LANGUAGES, help="of the rule sheet (default: that of the window)"
    )


def run(args: argparse.Namespace) -> int:
    if args.out.suffix.lower() != ".pdf":
        raise InputError(f"{args.out}: the name must end in .pdf")
    speak(args.language or load_settings()[0].language)
    paper = args.paper or usual_paper()
    if kept := write_keeping(args.out, print_and_play(paper, rule_sheet())):
        print(f"The earlier {args.out} is kept as {kept}.")
    print(f"Wrote {args.out} for {paper.title()} paper: six two-sided sheets. The last has the rules.")
    print("Print at actual size, on both sides, flipped on the long edge. Thick, matt paper works best.")
    return 0
