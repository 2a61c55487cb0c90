"""A long campaign, played by seeded dice through the real rules and loaded as a file."""

import random
from datetime import UTC, datetime, timedelta

from rolls.archive.format import CampaignFile, RollFacts
from rolls.archive.restore import import_campaign
from rolls.models import Roll
from rolls.rules.base import Attempt

NAMES = ["Wren", "Anselm", "Жанна", "Odile"]
TRAITS = {"Nimble": 5, "Sharp-eyed": 4, "Charming": 3, "Tough": 2, "Learned": 1}
LABELS = ["Pick the lock", "Spot the ambush", "Talk past the porter", "Перейти реку", "", ""]
ROLLS_A_SESSION = 100


def long_campaign(user, rolls):
    return import_campaign(user, CampaignFile.model_validate(long_campaign_file(rolls)))


def long_campaign_file(count):
    dice, start = random.Random(count), datetime(2005, 1, 1, 19, tzinfo=UTC)
    balances = [[0, 0] for _ in NAMES]
    ledger, sessions, rolls = [], [], []

    def post(who, pool, kind, amount, signed):
        balances[who][pool] += amount
        ledger.append(
            {"character": who, "pool": pool, "kind": kind, "amount": amount, "reason": kind}
            | signed
        )
        return len(ledger) - 1

    for index in range(count):
        session, minute = divmod(index, ROLLS_A_SESSION)
        who, trait = index % len(NAMES), dice.choice(list(TRAITS))
        signed = {"at": start + timedelta(weeks=session, minutes=minute), "by": "Pat"}
        if not minute:
            sessions.append({"started_at": signed["at"]})
        roll = Roll(system="five-by-five", character_name=NAMES[who], trait_name=trait)
        roll.label, roll.real_dice = dice.choice(LABELS), dice.random() < 0.3
        roll.visibility = "private" if dice.random() < 0.1 else "public"
        faces = [1, 1] if index == 0 else [dice.randint(1, 6), dice.randint(1, 6)]
        roll.resolve(roll.rules, Attempt(value=TRAITS[trait], modifier=dice.randint(-1, 3)), faces)
        earned = [post(who, pool, "earned", 1, signed) for pool in (0, 1) if roll.karma_earned]
        events = [{"kind": "rolled", "ledger": earned} | signed]
        if (offer := roll.offer) and offer.cost <= balances[who][0]:
            roll.spent, roll.outcome = offer.cost, offer.outcome
            spent = [post(who, 0, "spent", -offer.cost, signed)]
            events.append({"kind": "spent", "ledger": spent} | signed)
        facts = {name: getattr(roll, name) for name in RollFacts.model_fields}
        rolls.append(facts | {"session": session, "character": who, "events": events})

    characters = [
        {
            "name": name,
            "traits": [{"name": trait, "value": value} for trait, value in TRAITS.items()],
            "pools": [
                {"name": "Karma", "balance": karma},
                {"name": "Advancement", "balance": more},
            ],
        }
        for name, (karma, more) in zip(NAMES, balances, strict=True)
    ]
    header = {"format": "fivefold.campaign", "version": 1, "system": "five-by-five", "name": "Long"}
    return header | {
        "characters": characters,
        "ledger": ledger,
        "sessions": sessions,
        "rolls": rolls,
    }
