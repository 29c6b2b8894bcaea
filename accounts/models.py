from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """A GM. Players, moderators and spectators get in by link and have no account."""


class MailFailure(models.Model):
    """The last reset e-mail that could not be sent to an account; with no account, to anybody."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField()
    reason = models.TextField()

    class Meta:
        ordering = ["at"]

    def __str__(self) -> str:
        whose = f" for {self.user}" if self.user else ""
        return f"A reset e-mail{whose} could not be sent on {self.at:%Y-%m-%d at %H:%M} UTC ({self.reason})."
