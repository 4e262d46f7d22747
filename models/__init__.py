"""The ONNX models, and the synthetic scenes that they are trained on."""

import os

# Both libraries read these once, on import, and every package that uses them imports this one first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
