from characters.apps import KeepsOldNames


class RollsConfig(KeepsOldNames):
    default = True
    name = "rolls"
    moved = {
        "rolls.orders": "rolls.actions.orders",
        "rolls.feed": "rolls.pages.feed",
        "rolls.play": "rolls.pages.play",
        "rolls.screen": "rolls.pages.screen",
        "rolls.ledger": "rolls.pages.ledger",
        "rolls.background": "rolls.hosting.background",
        "rolls.housekeeping": "rolls.hosting.housekeeping",
        "rolls.live": "rolls.hosting.live",
        "rolls.review.accounts": "rolls.review.recap.ledgers",
        "rolls.review.accounts.Books": "rolls.review.recap.ledgers.Ledgers",
        "rolls.review.party": "rolls.review.recap.party",
        "rolls.review.party.Member": "rolls.review.recap.party.PartyMember",
        "rolls.review.recap.Share": "rolls.review.recap.counts.RollCount",
        "rolls.review.recap_text": "rolls.review.recap.markdown",
        "rolls.review.story": "rolls.review.recap.story",
        "characters.views.people.people": "rolls.views.people.people",
        "characters.views.people.join": "rolls.views.seats.join",
        "rolls.views.people.join": "rolls.views.seats.join",
        "rolls.views.people.claim_seat": "rolls.views.seats.claim_seat",
        "rolls.views.people.answer_claim": "rolls.views.seats.answer_claim",
        "rolls.pages.calls": "rolls.pages.request_groups",
        "rolls.pages.calls.Call": "rolls.pages.request_groups.RequestGroup",
        "rolls.screen.Call": "rolls.pages.request_groups.RequestGroup",
        "rolls.api.schemas.Call": "rolls.api.schemas.ApiRequest",
        "rolls.views.habits": "rolls.views.preferences",
        "characters.views.campaigns.home": "rolls.views.home.home",
        "rolls.archive.checks.replayed_rolls": "rolls.archive.checks.recorded_rolls",
    }
