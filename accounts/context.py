from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, object]:
    """What every template may know about this installation."""
    return {"signup_open": settings.SIGNUP_OPEN, "public_url": settings.PUBLIC_URL}
