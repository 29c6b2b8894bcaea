"""A fight as neutral documents, and a writer for each forum's markup. No Django."""

from combat.posts.document import Document, together
from combat.posts.formats import FORMATS
from combat.posts.notes import declaration_post, reminder_post
from combat.posts.parts import MIN_LIMIT, preview, write
from combat.posts.rounds import Report, closing_post, round_post
from combat.posts.sheets import sheet_post

__all__ = [
    "FORMATS",
    "MIN_LIMIT",
    "Document",
    "Report",
    "closing_post",
    "declaration_post",
    "preview",
    "reminder_post",
    "round_post",
    "sheet_post",
    "together",
    "write",
]
