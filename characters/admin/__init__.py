from characters.admin import campaigns, characters, counters, encounters, ledger, scenes, users

__all__ = ["campaigns", "characters", "counters", "encounters", "ledger", "scenes", "users"]
