"""What the live streams show."""

from combat.live import Feed


def versions(fight_ids: set[int]) -> dict[int, int]:
    return {}


def render(feed: Feed) -> str:
    return ""


def valid(grants: set[str]) -> set[str]:
    return set()


def tick() -> None:
    pass
