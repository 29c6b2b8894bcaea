"""The JSON of `dumpdata`, made to lose nothing on its way to another database."""

from datetime import datetime
from typing import Any

from django.core.serializers import json

Deserializer = json.Deserializer


class ExactEncoder(json.DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        # Django's own cuts times to milliseconds, and a fight's history is told apart by them.
        return o.isoformat() if isinstance(o, datetime) else super().default(o)


class Serializer(json.Serializer):
    def start_serialization(self) -> None:
        # Django writes in the system's encoding, which on Windows has no ő, and reads only UTF-8.
        if reconfigure := getattr(self.stream, "reconfigure", None):
            reconfigure(encoding="utf-8")
        self.options.setdefault("cls", ExactEncoder)
        super().start_serialization()
