import pytest


def long_but_for(first, cases):
    """Only the first few of these cases run without `-m long`."""
    return [pytest.param(*case, marks=[pytest.mark.long] * (i >= first)) for i, case in enumerate(cases)]
