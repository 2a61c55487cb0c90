from characters.models.accounts import ApiToken, Hit, LoginLink, Submission, User
from characters.models.campaigns import Campaign, Receipt, Signed, Visibility
from characters.models.members import Membership
from characters.models.pools import LedgerEntry, Pool
from characters.models.scenes import EndedTag, Scene, Tick
from characters.models.sheets import Character, SheetChange, Tag, Trait

__all__ = [
    "ApiToken",
    "Campaign",
    "Character",
    "EndedTag",
    "Hit",
    "LedgerEntry",
    "LoginLink",
    "Membership",
    "Pool",
    "Receipt",
    "Scene",
    "SheetChange",
    "Signed",
    "Submission",
    "Tag",
    "Tick",
    "Trait",
    "User",
    "Visibility",
]
