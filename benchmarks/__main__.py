"""Every measurement of speed and memory, each in a process of its own: `python -m benchmarks [SAMPLES]`."""

import subprocess
import sys

for module, *arguments in (["speed", *sys.argv[1:]], ["window"], ["new_card"], ["memory"]):
    subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *arguments], check=True)
