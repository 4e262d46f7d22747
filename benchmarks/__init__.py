"""Accuracy and speed measurements. Run each with `python -m benchmarks.NAME`."""

import models as _models  # noqa: F401  (sets the environment before OpenCV loads)


def one_thread() -> None:
    """Work as the `referee` command does."""
    import cv2
    from threadpoolctl import threadpool_limits

    cv2.setNumThreads(1)
    threadpool_limits(1)
