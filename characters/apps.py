import sys
from pkgutil import resolve_name
from types import ModuleType

from django.apps import AppConfig


class KeepsOldNames(AppConfig):
    """Keeps a module, class or function that has moved importable under its released name.

    `moved` maps each old name to the new one. The apps themselves import the new one.
    """

    default = False
    moved: dict[str, str] = {}

    def ready(self) -> None:
        for old, new in self.moved.items():
            thing, (parent, _, name) = resolve_name(new), old.rpartition(".")
            setattr(resolve_name(parent), name, thing)
            if isinstance(thing, ModuleType):
                sys.modules[old] = thing


class CharactersConfig(KeepsOldNames):
    default = True
    name = "characters"
    moved = {
        "characters.editing": "characters.actions.editing",
        "characters.membership": "characters.actions.membership",
        "characters.points": "characters.actions.points",
        "characters.advancement": "characters.actions.advancement",
        "characters.accounts": "characters.actions.accounts",
        "characters.actions.membership.set_on_stage": "characters.actions.stage.set_on_stage",
        "characters.models.campaigns.Membership": "characters.models.members.Membership",
        "characters.views.editing.duplicate": "characters.views.npcs.duplicate",
        "characters.views.editing.stage": "characters.views.npcs.stage",
        "characters.admin.base.NamesPeople": "characters.admin.base.DescribesChoices",
        "characters.paste.markup.unbulleted": "characters.paste.signs.unbulleted",
        "characters.sheet.Standing": "characters.sheet.SheetSnapshot",
        "characters.history.standing_of": "characters.history.snapshot_of",
        "characters.views.replies.attachment": "characters.responses.downloads.attachment",
    }
