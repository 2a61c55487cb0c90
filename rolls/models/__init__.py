from rolls.models.entries import Entry
from rolls.models.links import SeatClaim, Share
from rolls.models.rolls import FREE, Roll, RollEvent
from rolls.models.table import DefenceShare, GameSession, RollRequest
from rolls.models.webhooks import Webhook

__all__ = [
    "FREE",
    "DefenceShare",
    "Entry",
    "GameSession",
    "Roll",
    "RollEvent",
    "RollRequest",
    "SeatClaim",
    "Share",
    "Webhook",
]
