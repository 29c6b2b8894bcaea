"""API tokens."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from characters.models import Link
from core.messages import gettext_lazy as _
from web.translation import lazy_text


class Token(models.Model):
    """Lets a program act as a GM, or as the holder of one link. Its text is never stored."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="tokens")
    link = models.ForeignKey(Link, models.CASCADE, null=True, related_name="tokens")
    link_digest = models.CharField(max_length=64, blank=True)  # of the link's address when this was made
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(lazy_text(_("Name")), max_length=60)
    created = models.DateTimeField(default=timezone.now)
    used = models.DateTimeField(null=True)  # to the nearest hour

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(user__isnull=True, link__isnull=False)
                | models.Q(user__isnull=False, link__isnull=True),
                name="token_has_one_holder",
            )
        ]

    def __str__(self) -> str:
        return self.name
