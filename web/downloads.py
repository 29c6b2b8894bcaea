"""Files to save, under names that are safe in a header and on any disk."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def download(
    content: str | bytes, name: str, extension: str, content_type: str = "text/plain"
) -> HttpResponse:
    """Text is sent in UTF-8, and says so. Bytes and their `content_type` are sent as they are."""
    stem = slugify(name, allow_unicode=True) or "roundpost"
    if isinstance(content, str):
        content_type += "; charset=utf-8"
    response = HttpResponse(content, content_type)
    response["Content-Disposition"] = content_disposition_header(True, f"{stem}.{extension}") or "attachment"
    return response
