"""A campaign after ten years of weekly fights."""

from functools import partial

from tests.bench.timing import Tab, medians, report_ratio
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
    usual, old = Fight(server.url), Fight(server.url)
    script = ADD_SPENT_COPIES.format(pk=old.cast["Raider 1"]["id"], count=SPENT)
    server.manage("shell", "-c", f"exec({script!r}, dict(vars()))").check_returncode()
    for fight in (usual, old):
        for name in fight.cast:
            fight.roll(name, trait="Tough")
    tabs = [(Tab(fight.gm), fight.path) for fight in (usual, old)]
    for name, page in PAGES.items():
        few, many = medians([partial(tab.get, path + page) for tab, path in tabs], 30)
        report_ratio(f"{name}: {SPENT:,} spent copies against none", many, few, 1.5)
