import pytest
from django.http import Http404

from characters.models import Character
from characters.prepared import Prepared


def cast_of(campaign, name):
    # Out of order, and round a value of its own, so that a mix-up of parameters would show.
    return Character.objects.exclude(name=name).filter(concept="", campaign=campaign)


def test_it_gives_the_rows_that_the_queryset_would(table, dicex):
    prepared = Prepared(cast_of)
    for campaign, name in [(table.campaign.pk, "Ogre"), (dicex.campaign.pk, "100%s'")]:
        expected = list(cast_of(campaign, name))
        assert len(expected) > 1
        assert [vars(row) | {"_state": 0} for row in prepared.all(campaign, name)] == [
            vars(row) | {"_state": 0} for row in expected
        ]


def test_it_builds_once_and_reads_every_time(table):
    built = []
    prepared = Prepared(lambda pk: built.append(pk) or Character.objects.filter(pk=pk))
    assert prepared.first(table.npc.pk).name == "Ogre"
    Character.objects.update(name="Troll")
    assert (prepared.first(table.npc.pk).name, len(built)) == ("Troll", 1)


@pytest.mark.parametrize("pk", [0, None, 10**30])
def test_an_id_that_matches_nothing_is_not_found(table, pk):
    with pytest.raises(Http404):
        Prepared(lambda pk: Character.objects.filter(pk=pk)).get_or_404(pk)
