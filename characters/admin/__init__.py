from characters.admin import campaigns, characters, encounters, ledger, scenes, users

__all__ = ["campaigns", "characters", "encounters", "ledger", "scenes", "users"]
