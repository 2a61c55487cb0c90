"""A campaign after ten years of weekly fights."""

from functools import partial

from tests.bench.timing import Tab, medians, report
from tests.fight import Fight

SPENT = 15_000
# Each has the rows, pools and history of a real one.
ADD_SPENT_COPIES = """
first = Character.objects.get(pk={pk})
spent = dict(campaign=first.campaign, npc=True, is_copy=True, retired=True)
copies = [Character(name=f"Raider {{n % 30}}", **spent) for n in range({count})]
Character.objects.bulk_create(copies)
for rows in (first.rows.all(), first.pools.all(), first.changes.all()):
    own = list(rows.values())
    made = [rows.model(**row | dict(id=None, character_id=c.pk)) for c in copies for row in own]
    rows.model.objects.bulk_create(made)
"""
PAGES = {
    "The GM screen": "screen/",
    "The Table page": "",
    "The Log, with a search": "log/?q=raider",
}


def spent_copies(server):
    """Before and after, since another campaign in the same database could be slowed as much."""
    fight = Fight(server.url)
    for name in fight.cast:
        fight.roll(name, trait="Tough")
    tab = Tab(fight.gm)

    def costs():
        pairs = (medians([partial(tab.get, fight.path + p), tab.empty], 40) for p in PAGES.values())
        return [page / empty for page, empty in pairs]

    before, script = costs(), ADD_SPENT_COPIES.format(pk=fight.cast["Raider 1"]["id"], count=SPENT)
    server.manage("shell", "-c", f"exec({script!r}, dict(vars()))").check_returncode()
    # The server has closed the first connection by now.
    tab = Tab(fight.gm)
    for name, few, many in zip(PAGES, before, costs(), strict=True):
        detail = f"{many:.1f} against {few:.1f} empty requests"
        report(f"{name}: {SPENT:,} spent copies against none", many / few, 1.5, detail=detail)
