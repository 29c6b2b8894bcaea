"""Messages where Django itself wants text: the labels, help and choices of models and forms."""

from django.utils.functional import lazy

lazy_text = lazy(str, str)
"""Wraps a message, so that Django words it for each reader and not once at import."""
