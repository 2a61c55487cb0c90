"""A character's portrait and colour."""

import hashlib

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.shortcuts import get_object_or_404

from characters.errors import BadInput
from characters.history import record
from characters.models import Character, Membership, Portrait
from characters.pictures import Crop, Picture, from_base64, read_picture
from characters.writes import reread, taking_turns, writing


def set_portrait(member: Membership, character: Character, picture: Picture | None) -> None:
    with writing(member) as write:
        reread(write, character)
        digest = store_picture(picture) if picture else None
        if digest != character.portrait_id:
            summary = "Changed the portrait." if picture else "Removed the portrait."
            record(write, character, summary)
            character.portrait_id, character.portrait_met = digest, False
            character.save(update_fields=["portrait", "portrait_met"])
            write.outdate_logs()
            delete_unused_portraits()


def take_portrait_of(member: Membership, npc: Character, guise_id: int) -> None:
    """Give an NPC the portrait of one of its other names, as after correcting a typo."""
    portrait = get_object_or_404(Portrait, guises__character=npc, guises__pk=guise_id)
    set_portrait(member, npc, Picture(large=bytes(portrait.large), small=bytes(portrait.small)))


def set_colour(member: Membership, character: Character, colour: int) -> None:
    with writing(member) as write:
        reread(write, character)
        character.colour, character.colour_chosen = colour, True
        character.save(update_fields=["colour", "colour_chosen"])
        write.outdate_logs()


def store_picture(picture: Picture) -> str:
    """Gives its digest. Unless a character takes it in the same transaction, it is unused."""
    digest = hashlib.sha256(picture.large).hexdigest()[:32]
    # Updating one that is there already locks it, so that another campaign does not delete it.
    Portrait.objects.bulk_create(
        [Portrait(digest, **vars(picture))],
        update_conflicts=True,
        unique_fields=["digest"],
        update_fields=["small"],
    )
    return digest


def delete_unused_portraits() -> None:
    """Campaigns share portraits, and no lock. One that is locked is about to be used."""
    uses = [
        use.related_model._base_manager.filter(**{use.field.name: OuterRef("pk")})
        for use in Portrait._meta.related_objects
    ]
    unused = Portrait.objects.filter(*(~Exists(use) for use in uses))
    with taking_turns(), transaction.atomic():
        locked = list(unused.select_for_update(skip_locked=True).values_list("pk", flat=True))
        # Asked again, since a character may have taken one while that query ran.
        unused.filter(pk__in=locked).delete()


def picture_in_file(written: str, crop: Crop | None = None) -> Picture:
    """Checked like an upload."""
    try:
        return read_picture(from_base64(written), crop)
    except BadInput as error:
        raise BadInput(f"portrait: {error}") from error


def take_looks(character: Character, portrait_id: str | None, colour: int | None) -> None:
    """For a character that is being made, and so has no cards yet."""
    # It may be another campaign's, which could let go of it at any moment.
    shared = Portrait.objects.select_for_update(no_key=True).filter(pk=portrait_id or "")
    character.portrait_id = shared.values_list("pk", flat=True).first() if portrait_id else None
    if colour is not None:
        character.colour, character.colour_chosen = colour, True
    character.save(update_fields=["portrait", "colour", "colour_chosen"])
