"""What each published move of a fight is called, for lists of them."""

from combat.forums.phrases import move_name
from combat.models import Fight
from core.messages import Message, joined
from rules.engine.display import Caption


def titled(fight: Fight, number: int, caption: Caption) -> Message:
    """Post by post, a move's number says little, so its round and its posters go with it."""
    title = fight.title_of(number)
    return joined([title, move_name(caption)], " · ") if fight.by_posts and number else title


def titles(fight: Fight) -> dict[int, Message]:
    """By number, for all that stand published."""
    if not fight.by_posts:
        return {number: fight.title_of(number) for number in range(fight.round)}
    rows = fight.rounds.exclude(publication=None).values_list("number", "publication__state__posting")
    return {
        number: titled(fight, number, Caption(made["round"], made["posters"], made["halved"]))
        for number, made in rows
    }
