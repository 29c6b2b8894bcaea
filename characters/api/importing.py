"""A roster in, from a spreadsheet or from forum posts, and out."""

from typing import TYPE_CHECKING, Annotated, Literal

from typing_extensions import TypedDict

from characters import importing
from characters.api.authentication import TokenRequest
from characters.api.permissions import IsGM, IsGMOrPlayer
from characters.api.shapes import AnySheet
from characters.importing import services
from characters.models import Campaign
from core.shapes import Shape
from web.api.operations import Download, operation
from web.api.parsers import FileParser
from web.api.shapes import Revision, Seen, doc

if TYPE_CHECKING:
    RosterFormat = str
else:
    RosterFormat = Literal[tuple(importing.CONTENT_TYPES)]


class RosterParser(FileParser):
    limit = importing.MAX_BYTES


class Export(Shape):
    format: RosterFormat = "csv"
    locale: Annotated[
        Literal["en", "hu", "pl"],
        doc("The language of the spreadsheet. For `hu` and `pl`, a CSV has semicolons."),
    ] = "en"


class Reading(Shape):
    npc: Annotated[bool, doc("New characters are NPCs, unless a sheet says otherwise.")] = False


class Import(Reading, Seen):
    update: Annotated[bool, doc("Change characters that are already there, instead of skipping them.")] = (
        False
    )


class Arrival(TypedDict):
    name: str
    npc: bool
    sheet: AnySheet


class RosterPreview(TypedDict):
    new: list[Arrival]
    changed: Annotated[list[Arrival], doc("Already there, with other values.")]
    same: list[str]
    warnings: Annotated[list[str], doc("What was guessed, left out, ignored or left at its default.")]
    revision: Revision


class ReadSheet(TypedDict):
    name: str
    sheet: AnySheet
    warnings: list[str]


class Imported(TypedDict):
    added: int
    updated: int
    skipped: int
    warnings: list[str]


@operation(IsGM, files=tuple(kind.partition(";")[0] for kind in importing.CONTENT_TYPES.values()))
def export_roster(request: TokenRequest, campaign: Campaign, query: Export) -> Download:
    """Every character and NPC, as a spreadsheet that imports back."""
    content = services.export_roster(campaign, query.format, query.locale)
    return Download(f"roster.{query.format}", importing.CONTENT_TYPES[query.format], content)


@operation(IsGM, reads_only=True, parser_class=RosterParser)
def preview_roster(request: TokenRequest, campaign: Campaign, body: bytes, query: Reading) -> RosterPreview:
    """What importing a CSV, TSV or XLSX file, or sheets pasted from a forum, would do."""
    reading = services.read_for(campaign, body)
    preview = services.preview(campaign, reading.entries, npc=query.npc)
    defaulted = importing.defaulted((each.entry for each in preview.new), campaign.sheet_shape)
    new, changed = (
        [Arrival(name=each.entry.name, npc=each.npc, sheet=each.sheet.dump()) for each in arrivals]
        for arrivals in (preview.new, preview.changed)
    )
    return RosterPreview(
        new=new,
        changed=changed,
        same=[each.entry.name for each in preview.same],
        warnings=[str(warning) for warning in (*reading.warnings, *defaulted)],
        revision=preview.fingerprint,
    )


@operation(IsGMOrPlayer, reads_only=True, parser_class=FileParser)
def read_sheet(request: TokenRequest, campaign: Campaign, body: bytes) -> ReadSheet:
    """Read one sheet pasted from a forum, ready to propose. Nothing is stored."""
    reading = services.read_own(campaign, body)
    name, sheet = services.only_sheet(reading)
    warnings = (*reading.warnings, *importing.defaulted(reading.entries, reading.shape))
    return ReadSheet(name=name, sheet=sheet.brief(), warnings=[str(warning) for warning in warnings])


@operation(IsGM, parser_class=RosterParser)
def import_roster(request: TokenRequest, campaign: Campaign, body: bytes, query: Import) -> Imported:
    """Import sheets, all or nothing."""
    reading = services.read_for(campaign, body)
    done = services.import_sheets(
        campaign, reading.entries, npc=query.npc, update=query.update, seen=query.seen
    )
    warnings = [str(warning) for warning in reading.warnings]
    return Imported(added=done.added, updated=done.updated, skipped=done.skipped, warnings=warnings)
