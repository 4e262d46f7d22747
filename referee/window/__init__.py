"""The window: a small toolkit on pygame, and the screens that are made with it."""

import os

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
# We draw in memory. Without a graphics card, SDL's emulated OpenGL makes showing that ten times slower.
if os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY"):
    os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
# Otherwise Windows draws a scaled screen small and blows it up. The mouse then counts in points, as on a Mac.
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
