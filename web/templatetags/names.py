"""The `by_name` filter, which puts a list in the order of the reader's alphabet."""

from django import template

from core.collation import by_name

register = template.Library()
register.filter(by_name)
