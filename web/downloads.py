"""Files to save, under names that are safe in a header and on any disk."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def download(content: str, name: str, extension: str, content_type: str = "text/plain") -> HttpResponse:
    stem = slugify(name, allow_unicode=True) or "roundpost"
    response = HttpResponse(content, content_type=f"{content_type}; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{stem}.{extension}") or "attachment"
    return response
