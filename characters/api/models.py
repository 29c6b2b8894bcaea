"""API tokens."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from accounts.models import User
from characters.access import Viewer
from characters.models import Campaign, Link, Role
from characters.services import tokens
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

    @property
    def holder(self) -> User | Link:
        holder = self.link or self.user
        assert holder is not None
        return holder

    @property
    def works(self) -> bool:
        holder = self.holder
        if isinstance(holder, Link):
            return holder.works and self.link_digest == tokens.digest(holder.token)
        return holder.is_active

    @property
    def role(self) -> str:
        return self.link.role if self.link else Role.GM

    @property
    def is_gm(self) -> bool:
        return self.role == Role.GM

    def campaigns(self) -> models.QuerySet[Campaign]:
        """The campaigns that this token reaches: all that its GM runs, or the one that its link is for."""
        holder = self.holder
        if isinstance(holder, Link):
            return Campaign.objects.filter(pk=holder.campaign_id)
        return Campaign.objects.run_by(holder)

    def viewer(self, campaign: Campaign) -> Viewer:
        """The token's holder as a viewer of one of their `campaigns`."""
        holder = self.holder
        return Viewer.of(holder) if isinstance(holder, Link) else Viewer.as_gm(campaign, holder)
