from typing import Any

from django import forms

from characters.models import Campaign, Membership
from characters.text import searchable
from rolls.actions import seats
from rolls.models import SeatClaim


class SeatForm(forms.Form):
    """The choice of "I am Ann", among a campaign's guests and the names on its imported rolls."""

    def __init__(self, campaign: Campaign, member: Membership | None, *args: Any) -> None:
        super().__init__(*args)
        claims = SeatClaim.objects.filter(member__campaign=campaign)
        waiting = set(
            claims.filter(member__user__has_stock_name=True).values_list("member", flat=True)
        )
        self.others = campaign.members.exclude(pk=member.pk if member else 0).select_related("user")
        guests = [
            seat
            for seat in seats.guest_seats(campaign)
            if seat != member and seat.pk not in waiting
        ]
        names = seats.imported_names(campaign, for_a_gm=bool(member and member.is_gm))
        # Each button's value, with the name and the seat that it stands for.
        self.offered: dict[str, tuple[str, Membership | None]] = {
            **{f"seat {seat.pk}": (str(seat), seat) for seat in guests},
            **{f"name {name}": (name, None) for name in names},
        }
        self.fields["i_am"] = forms.TypedChoiceField(
            label="Seat",
            choices=[(value, value) for value in self.offered],
            coerce=self.offered.__getitem__,
            error_messages={"invalid_choice": "That one cannot be moved now. Ask your GM."},
        )

    def narrow_to(self, name: str) -> bool:
        """If someone here has that name, offer only their seat, and say so.

        An account's seat is never offered, so there may then be nothing to choose.
        """
        key = searchable(name)
        same = {value: one for value, one in self.offered.items() if searchable(one[0]) == key}
        is_taken = bool(same) or any(searchable(str(other)) == key for other in self.others)
        if is_taken:
            self.offered = same
        return is_taken
