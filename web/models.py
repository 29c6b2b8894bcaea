"""What the server remembers of requests that may be sent again."""

from django.db import models
from django.utils import timezone


class Receipt(models.Model):
    """Proof that a request has been acted on, with the reply that it got."""

    scope = models.CharField(max_length=40)  # whose keys these are, such as `token:7` or `fight:12`
    key = models.CharField(max_length=255)
    request = models.CharField(max_length=64)  # a digest of what was asked, where the key does not say
    reply = models.TextField()  # JSON, as text because PostgreSQL would reorder the keys
    created = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        db_table = "api_receipt"
        constraints = [models.UniqueConstraint(fields=["scope", "key"], name="one_receipt_in_a_scope")]

    def __str__(self) -> str:
        return self.key
