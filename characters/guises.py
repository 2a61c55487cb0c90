"""Renaming an NPC, which makes it another character to the players."""

from characters.models import Character, Tick

_FACE = ("colour", "colour_chosen", "portrait_id", "portrait_met")
_NO_PORTRAIT = {"portrait_id": None, "portrait_met": False}


def change_guise(was: Character, npc: Character) -> None:
    """Leave all that players know of an NPC with its old name. An earlier name gets its own back.

    `was` is the NPC as it was stored before it got the name that it has now.
    """
    guise = npc.guises.filter(name=npc.name).first()
    # Its copies show its portrait too.
    bearers = Character.objects.filter(campaign=was.campaign_id, portrait=was.portrait_id or "")
    is_face_met = was.portrait_met or bearers.filter(portrait_met=True).exists()
    if not (guise or was.name_met or is_face_met):
        npc.guises.filter(name=was.name).update(name=npc.name)
        return
    left = {field: getattr(was, field) for field in _FACE}
    if guise:
        face = {field: getattr(guise, field) for field in _FACE}
        npc.guises.filter(pk=guise.pk).update(**_NO_PORTRAIT)
        npc.name_met = True
    else:
        guise = npc.guises.create(name=npc.name, number=spare_id(npc))
        face = {"colour": npc.rarest_colour(), "colour_chosen": False}
        # A portrait that nobody has seen gives nothing away, and may be meant for the new name.
        if is_face_met:
            face |= _NO_PORTRAIT
        else:
            left |= _NO_PORTRAIT
        npc.name_met = False
    npc.guises.update_or_create(name=was.name, defaults=left | {"number": was.public_id})
    vars(npc).update(face, alias=guise.number)
    npc.save(update_fields=[*_FACE, "alias", "name_met"])
    _let_go(npc)


def _let_go(npc: Character) -> None:
    """End what would follow it from one name to the next in front of the players."""
    npc.campaign.characters.filter(last_defender=npc.pk).update(last_defender=None)
    npc.requests.waiting().update(withdrawn=True)
    npc.shares_faced.all().delete()
    Tick.objects.filter(character=npc).delete()


def spare_id(beside: Character) -> int:
    """The id that a new character would get, which none now will."""
    spare = Character.objects.create(campaign_id=beside.campaign_id, npc=True, colour_chosen=True)
    number = spare.pk
    spare.delete()
    return number
