"""Exact distributions, beside icepool's, and what the workshop and a variant cost."""

from fractions import Fraction
from functools import partial

import icepool

from characters.sheets.variants import Variant
from rolls.rules import rules_of
from rolls.rules.base import Attempt
from tests.bench.timing import Tab, medians, report_ratio
from tests.servers import Visitor

_CELLS = "&".join(
    f"t{trait}{skill}={(15, 2)[skill % 2]}" for trait in range(1, 6) for skill in range(6)
)
COSTLIEST = {
    "Trait + Skill": f"karma_buys=both&starting_karma=20&karma=99&target=0&{_CELLS}",
    "Dicex": "system=dicex&sides=20&points_per_die=2&value=99&modifier=99&difficulty=999",
    "Rollover": "system=rollover&dice=10D100&value=99&modifier=99",
}


def ours():
    dice = rules_of(Variant.of("dicex")).dice(Attempt(value=100))
    return {total: Fraction(ways, 6**33) for total, ways in dice.throws_by_total().items()}


def theirs():
    # A new die each time, since icepool keeps its sums on the die.
    die = 33 @ icepool.Die(range(1, 7)) + 1
    return dict(zip(die.outcomes(), die.probabilities(), strict=True))


def distribution(server):
    assert ours() == theirs()
    report_ratio(
        "The distribution for input 100, against icepool's", *medians([ours, theirs], 50), 1
    )


def workshop(server):
    gm = Visitor(server.url).sign_up()
    tab = Tab(gm)
    for name, query in COSTLIEST.items():
        page, empty = medians([partial(tab.get, f"/workshop/?{query}"), tab.empty], 30)
        report_ratio(f"The workshop's costliest {name}, against an empty request", page, empty, 30)

    tabs = []
    for rules in ({}, {"table": [[6] * 6] * 5, "karma_buys": "both", "karma_per_step": 2}):
        campaign = gm.api("POST", "/campaigns", {"name": "Bench", "rules": rules})
        tabs.append(Tab(gm, gm.paste(campaign, "Wren\nNimble 4")))
    standard, changed = medians([tab.roll for tab in tabs], 100)
    report_ratio("A roll under a variant, against a standard one", changed, standard, 1.1)
