"""`translate`, for templates that are drawn once for each combatant or line. Load it after `i18n`."""

from django import template
from django.template.base import Parser, Token
from django.templatetags.i18n import do_translate
from django.utils.translation import get_language

register = template.Library()


class Phrase(template.Node):
    """Django's tag looks its text up anew each time, which came to a tenth of the tracker's work."""

    def __init__(self, node: template.Node) -> None:
        self.node = node
        self.in_language: dict[str | None, str] = {}

    def render(self, context: template.Context) -> str:
        language = get_language()
        if language not in self.in_language:
            self.in_language[language] = self.node.render(context)
        return self.in_language[language]


@register.tag
def translate(parser: Parser, token: Token) -> template.Node:
    """Only a bare quoted text is sure to come out the same every time."""
    node = do_translate(parser, token)
    text, *options = token.split_contents()[1:]
    return Phrase(node) if text[0] in "'\"" and not options and "|" not in text else node
