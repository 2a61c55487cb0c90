from characters.models.accounts import ApiToken, Hit, LoginLink, Submission, User
from characters.models.campaigns import Campaign, Signed, Visibility
from characters.models.encounters import Encounter, Part
from characters.models.members import Membership
from characters.models.pools import Counter, LedgerEntry, Pool
from characters.models.portraits import Portrait
from characters.models.scenes import EndedTag, Fall, Scene, SceneEvent, Tick
from characters.models.sheets import Character, Guise, SheetChange, Tag, Trait

__all__ = [
    "ApiToken",
    "Campaign",
    "Character",
    "Counter",
    "Encounter",
    "EndedTag",
    "Fall",
    "Guise",
    "Hit",
    "LedgerEntry",
    "LoginLink",
    "Membership",
    "Part",
    "Pool",
    "Portrait",
    "Scene",
    "SceneEvent",
    "SheetChange",
    "Signed",
    "Submission",
    "Tag",
    "Tick",
    "Trait",
    "User",
    "Visibility",
]
