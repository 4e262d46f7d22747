"""The name of a pressed key, the same on every keyboard layout."""

import pygame

_BY_PLACE = {
    getattr(pygame, f"KSCAN_{row}{digit}"): str(digit) for row in ("", "KP_") for digit in range(10)
} | {pygame.KSCAN_KP_ENTER: "return"}


def key_name(event: pygame.Event) -> str:
    """Such as "a", "1", "space", "return", "f1", "up" or "ctrl+z". Empty for a modifier alone."""
    scancode = getattr(event, "scancode", 0)
    if scancode in _BY_PLACE:
        name = _BY_PLACE[scancode]  # AZERTY gives digits only with Shift
    elif pygame.KSCAN_LCTRL <= scancode <= pygame.KSCAN_RGUI:
        return ""
    elif pygame.KSCAN_A <= scancode <= pygame.KSCAN_Z and event.key > 0xFF:
        name = chr(ord("a") + scancode - pygame.KSCAN_A)  # a layout without Latin letters
    else:
        name = pygame.key.name(event.key)
    modifiers = getattr(event, "mod", 0)
    if modifiers & pygame.KMOD_LALT:
        return f"alt+{name}"  # so that Alt+Tab does not switch the hints on
    return f"ctrl+{name}" if modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI) else name
