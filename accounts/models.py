from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """A GM. Players, moderators and spectators get in by link and have no account."""
