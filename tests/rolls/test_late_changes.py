"""A change that arrives late means what it meant when it was tapped, or is refused."""

import json
from urllib.parse import urlencode

import pytest

from characters.actions import scenes
from characters.actions.stage import set_on_stage
from characters.models import Campaign, Membership
from rolls.actions import combat, harm
from tests.cast import url


@pytest.mark.parametrize(
    ("now", "tap", "status", "ends"),
    [
        (3, {"round": 2, "shown": 1}, 409, 3),
        (1, {"round": 2, "shown": 3}, 409, 1),
        (2, {"round": 2, "shown": 1}, 204, 2),
        (3, {"round": 2, "shown": 3}, 204, 2),
        # As a page of release 1.2 left it in the outbox.
        (3, {"round": 2}, 409, 3),
        (1, {"round": 2}, 204, 2),
    ],
)
def test_a_step_is_from_the_round_that_was_shown(table, now, tap, status, ends):
    scene = scenes.start_scene(table.gm.member)
    for number in range(2, now + 1):
        scenes.go_to_round(table.gm.member, number)
    assert table.gm.tap("go-to-round", table.campaign, scene, **tap).status_code == status
    scene.refresh_from_db()
    assert scene.round == ends


def test_a_timed_tag_stays_out_of_the_next_scene(table):
    first = scenes.start_scene(table.gm.member)
    assert f'name="scene" value="{first.pk}"' in table.gm.get("edit-tag", table.hero).text
    scenes.end_scene(table.gm.member)
    scenes.start_scene(table.gm.member)
    tag = {"name": "Blessed", "use": "always", "scene": first.pk, "characters": [table.friend.pk]}
    for route, subject in (("edit-tag", table.hero), ("tag-several", table.campaign)):
        assert table.gm.tap(route, subject, until="scene", **tag).status_code == 409
    assert table.gm.tap("edit-tag", table.hero, **tag).status_code == 204
    assert list(table.friend.tags.values_list("until", flat=True)) == [None]


def test_a_cards_undo_leaves_harm_that_it_did_not_show(table):
    set_on_stage(table.gm.member, table.npc, True)
    roll = table.roll(1, 2, who=table.npc, at=table.hero.pk)
    harm.apply_harm(table.gm.member, roll, 1)
    roll.refresh_from_db()
    seen = roll.applied
    harm.apply_harm(table.gm.member, roll, 1)
    assert table.player.tap("take-back", roll, seen=seen).status_code == 409
    assert table.balance("Wounds") == 3
    roll.refresh_from_db()
    table.player.tap("take-back", roll, seen=roll.applied)
    assert table.balance("Wounds") == 1


def test_looking_at_the_changes_marks_only_those_that_were_there(table):
    def new_changes():
        return table.gm.get("screen", table.campaign).context["screen"]

    table.player.tap("edit-tag", table.hero, name="Rope", use="always", modifier=1)
    seen = new_changes().latest_change
    table.player.tap("edit-tag", table.hero, name="Picks", use="always", modifier=1)
    table.gm.tap("see-changes", table.campaign, seen=seen)
    table.gm.tap("see-changes", table.campaign, seen=seen - 1)
    assert Membership.objects.get(pk=table.gm.member.pk).changes_seen == seen
    assert new_changes().new_changes == 1


def test_an_even_split_is_among_those_who_were_shown(dicex):
    set_on_stage(dicex.gm.member, dicex.npc, True)
    dicex.player.tap("split", dicex.hero, evenly="", **{f"share-{dicex.friend.pk}": ""})
    assert [share.attacker for share in dicex.hero.shares.all()] == [dicex.friend]


def save_twice(person, path, opened, first, second):
    """As the outbox sends two saves of a form that stayed open. Gives the second's status."""
    headers = {"HX-Request": "true"}
    assert person.client.post(path, opened | first, headers=headers).status_code == 204
    earlier = {"earlier": urlencode(opened | first)}
    return person.client.post(path, opened | second | earlier, headers=headers).status_code


def test_notes_saved_twice_do_not_clash(table):
    path, opened = url("edit-notes", table.hero), {"opened": table.hero.notes}
    assert save_twice(table.player, path, opened, {"notes": "One "}, {"notes": "One, two"}) == 204
    table.hero.refresh_from_db()
    assert table.hero.notes == "One, two"


def test_an_earlier_save_excuses_nobody_elses(table):
    opened = {"opened": table.hero.notes}
    table.player.tap("edit-notes", table.hero, notes="One", **opened)
    table.gm.tap("edit-notes", table.hero, notes="The GM's", opened="One")
    earlier = urlencode(opened | {"notes": "One"})
    second = table.player.tap("edit-notes", table.hero, notes="Two", earlier=earlier, **opened)
    assert second.status_code == 409


def test_a_sessions_notes_saved_twice_do_not_clash(table):
    path, opened = url("session-notes", table.campaign), {"opened_notes": "", "opened_summary": ""}
    first, second = {"notes": "One", "summary": "A slip"}, {"notes": "Two", "summary": ""}
    assert save_twice(table.gm, path, opened, first, second) == 204
    assert table.campaign.sessions.values_list("notes", "summary").get() == ("Two", "")


@pytest.mark.parametrize("modifier", [1, 3])
def test_a_tag_saved_twice_ends_as_the_second_says(table, modifier):
    tag = {"name": "Rope", "modifier": 1, "use": "always", "description": ""}
    table.player.tap("edit-tag", table.hero, **tag)
    path = f"{url('edit-tag', table.hero)}?tag={table.hero.tags.get().pk}"
    opened = tag | {"opened": json.dumps(tag)}
    assert save_twice(table.player, path, opened, {"modifier": 2}, {"modifier": modifier}) == 204
    assert table.hero.tags.get().modifier == modifier


def test_a_split_saved_twice_does_not_clash(dicex):
    share, opened = f"share-{dicex.friend.pk}", {"opened": "No split", "save": ""}
    assert save_twice(dicex.gm, url("split", dicex.hero), opened, {share: 2}, {share: 3}) == 204
    [stands] = combat.splits_in(Campaign.objects.get())[dicex.hero.pk]
    assert stands.share == 3
