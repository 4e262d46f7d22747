"""The built-in deck and its rules, as a PDF."""
