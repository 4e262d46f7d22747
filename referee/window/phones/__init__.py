"""The window's side of the phones: the codes to scan, and what the pages are shown."""
