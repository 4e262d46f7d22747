"""Every measurement of speed and memory, each in a process of its own: `python -m benchmarks [SAMPLES]`."""

import subprocess
import sys

samples = sys.argv[1:]
runs = [["speed", *samples], ["window"], ["new_card"], ["long_game"], ["memory"], ["phone"], ["spread"]]
for module, *arguments in [*runs, ["films", *samples]] if samples else runs:
    subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *arguments], check=True)
