from characters.admin import campaigns, characters, ledger, scenes, users

__all__ = ["campaigns", "characters", "ledger", "scenes", "users"]
