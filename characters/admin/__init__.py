from characters.admin import campaigns, characters, ledger, users

__all__ = ["campaigns", "characters", "ledger", "users"]
