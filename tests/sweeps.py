"""An ordinary run tries one case of a slow test, and leaves the others to the sweep."""

import pytest


def first_then_swept(*cases):
    return [cases[0], *(pytest.param(case, marks=pytest.mark.sweep) for case in cases[1:])]
