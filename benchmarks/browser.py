"""Chromium in the part of a phone, for the benchmark and the tests. It can reach nothing but loopback."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

from models.arrays import Image

BROWSER, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
MISSING = "" if BROWSER and DRIVER else "needs chromium and chromedriver (Debian: chromium-driver)"
_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--use-fake-ui-for-media-stream",
    "--use-fake-device-for-media-stream",
)


def write_film(path: Path, frames: Iterable[Image], rate: int) -> Path:
    """A .y4m file, which Chromium plays in a loop as its camera."""
    with path.open("wb") as file:
        for number, frame in enumerate(frames):
            if number == 0:
                file.write(f"YUV4MPEG2 W{frame.shape[1]} H{frame.shape[0]} F{rate}:1 Ip C420jpeg\n".encode())
            file.write(b"FRAME\n" + cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).tobytes())
    return path


@contextlib.contextmanager
def chromium(film: Path) -> Iterator[WebDriver]:
    """It shows the certificate warning, as a phone does."""
    options = Options()
    options.binary_location = BROWSER or ""
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in (*_FLAGS, *as_root, f"--use-file-for-fake-video-capture={film}"):
        options.add_argument(flag)
    # With the driver's path given, Selenium downloads nothing.
    with WebDriver(options, Service(DRIVER)) as browser:
        yield browser


def visit(browser: WebDriver, address: str) -> bool:
    """Open a page, past the warning. Gives whether there was one."""
    browser.get(address)
    if warned := bool(browser.find_elements("id", "details-button")):
        browser.execute_script(
            "for (const id of ['details-button', 'proceed-link']) document.getElementById(id).click()"
        )
    return warned


def resize(browser: WebDriver, width: int, height: int) -> None:
    screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
