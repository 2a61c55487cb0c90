import os
from argparse import ArgumentParser
from contextlib import ExitStack
from tempfile import TemporaryDirectory

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.bench import cast, heavy, odds, paste, phone, play, portraits, review, screen  # noqa: E402
from tests.servers import ROOT, Cluster, Server  # noqa: E402

MEASURES = {
    "roll": play.one_roll,
    "tap": phone.tap_to_result,
    "clients": play.sixteen_clients,
    "screens": play.screens,
    "gm": screen.updates,
    "copies": cast.spent_copies,
    "viewers": play.idle_viewers,
    "review": review.long_campaigns,
    "heavy": heavy.under_load,
    "portraits": portraits.uploads,
    "paste": paste.previews,
    "spreadsheet": paste.a_thousand_rows,
    "odds": odds.distribution,
    "workshop": odds.workshop,
    "entries": review.among_entries,
}

parser = ArgumentParser(prog="make bench ARGS=")
parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
parser.add_argument("--postgresql", action="store_true", help="on a throwaway PostgreSQL")
options = parser.parse_args()

with ExitStack() as stack:
    cluster = stack.enter_context(Cluster()) if options.postgresql else None
    env = {"DJANGO_SETTINGS_MODULE": "tests.bench.settings", "PYTHONPATH": str(ROOT)}
    # The limit is counted as usual, and set where no client meets it.
    env |= {"FIVEFOLD_ROLLS_PER_MINUTE": "100000"}
    print("| Measure | Figure | Target | Detail |\n| --- | --- | --- | --- |")
    # A server for each, so that none inherits another's memory or its count of new guests.
    for name in options.only:
        url = cluster.new_database() if cluster else ""
        with TemporaryDirectory() as folder, Server(folder, DATABASE_URL=url, **env) as server:
            MEASURES[name](server)
