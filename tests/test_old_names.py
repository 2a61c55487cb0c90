"""A program written against an earlier release still finds what it imported."""

import os
import subprocess
import sys

from tests.servers import ROOT

# Written out, so that dropping one from an app's `moved` fails.
OLD_NAMES = """
    characters.accounts characters.actions.membership.set_on_stage
    characters.admin.base.NamesPeople characters.advancement characters.editing
    characters.history.standing_of characters.membership characters.models.campaigns.Membership
    characters.paste.markup.unbulleted characters.points characters.sheet.Standing
    characters.views.campaigns.home characters.views.editing.duplicate
    characters.views.editing.stage characters.views.people.join characters.views.people.people
    characters.views.replies.attachment config.errors.failure rolls.api.schemas.Call
    rolls.archive.checks.replayed_rolls rolls.background rolls.cards.Rung rolls.feed
    rolls.housekeeping rolls.ledger rolls.live rolls.orders rolls.pages.calls
    rolls.pages.calls.Call rolls.play rolls.review.accounts rolls.review.accounts.Books
    rolls.review.party rolls.review.party.Member rolls.review.recap.Share
    rolls.review.recap.counted rolls.review.recap_text rolls.review.story rolls.screen
    rolls.views.habits rolls.views.people.answer_claim rolls.views.people.claim_seat
    rolls.views.people.join
    rolls.screen.Call
"""
PROGRAM = """
import django, inspect, pkgutil, sys
django.setup()
for old in sys.argv[1:]:
    parent, _, name = old.rpartition(".")
    exec(f"from {parent} import {name} as thing")
    if inspect.ismodule(thing):
        exec(f"import {old}; assert {old} is thing")
        present = thing.__name__
    else:
        present = f"{thing.__module__}.{thing.__name__}"
    assert present != old and pkgutil.resolve_name(present) is thing, old
"""


def test_a_fresh_program_gets_the_present_thing_by_each_old_name(tmp_path):
    env = os.environ | {"FIVEFOLD_DATA_DIR": str(tmp_path)}
    command = [sys.executable, "-c", PROGRAM, *OLD_NAMES.split()]
    program = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, text=True)
    assert program.returncode == 0, program.stderr
