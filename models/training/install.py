"""Puts trained models into the package: `python -m models.training.install FOLDER`."""

import hashlib
import json
import shutil
import sys
from pathlib import Path

from models.networks import WEIGHTS
from models.training.quantise import QUANTISERS

if __name__ == "__main__":
    WEIGHTS.mkdir(exist_ok=True)
    for trained in Path(sys.argv[1]).glob("*.onnx"):
        QUANTISERS.get(trained.stem, shutil.copyfile)(trained, WEIGHTS / trained.name)
    sums = {
        path.stem: hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(WEIGHTS.glob("*.onnx"))
    }
    manifest = WEIGHTS / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"sha256": sums}, indent=2) + "\n")
