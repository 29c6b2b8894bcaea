from django.apps import AppConfig
from django.utils import translation

from core import messages


class SiteConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        messages.follow(translation.get_language)
