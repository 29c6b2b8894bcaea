"""Whose forecast is being played. It is a row, so that every worker process sees it."""

from django.conf import settings
from django.db import models


class ForecastTurn(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    until = models.DateTimeField()  # it lapses, in case its worker dies

    def __str__(self) -> str:
        return f"until {self.until}"
