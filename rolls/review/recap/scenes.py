"""Each scene told: who faced whom, for how long, its turning points, and who went down."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import Max, Min, Q, QuerySet

from characters.models import Campaign, Fall, Scene
from rolls.models import GameSession, Roll
from rolls.review.recap import story
from rolls.review.recap.counts import counted
from rolls.rules.base import Outcome
from rolls.visibility import Viewer

MOST_SCENES = 20
MOST_TURNING_POINTS = 8


@dataclass
class SceneStory:
    pk: int
    name: str
    # The rounds in which it was played in this session.
    first_round: int
    last_round: int
    party: list[str] = field(default_factory=list)
    foes: list[str] = field(default_factory=list)
    moments: list[story.Moment] = field(default_factory=list)
    # Whether the table saw anyone aim at anyone.
    was_a_fight: bool = False
    # Whether the whole table knows it by another name, or by none.
    has_a_secret_name: bool = False

    @property
    def outline(self) -> str:
        """Such as "Wren, Bram faced Raider ×3. 4 rounds."."""
        verb = " faced " if self.was_a_fight else " met "
        sides = verb.join(", ".join(side) for side in (self.party, self.foes) if side)
        rounds = counted(self.last_round, "round")
        if self.first_round > 1:
            rounds = f"Round {self.first_round}"
            rounds += f" to round {self.last_round}" * (self.last_round > self.first_round)
        if not self.was_a_fight and self.last_round == 1:
            rounds = ""
        return " ".join(f"{part}." for part in (sides, rounds) if part)


def scene_stories(
    campaign: Campaign,
    viewer: Viewer,
    session: GameSession | None,
    public: QuerySet[Roll],
    moments: list[story.Moment],
    party: set[str],
) -> list[SceneStory]:
    """The latest scenes, oldest first. `public` holds the rolls as the whole table sees them."""
    table, begun, fell = Viewer(campaign.pk), Q(), Q()
    if session:
        start = session.previous.closed_at if session.previous else None
        begun = Q(started_at__lt=session.closed_at) & (~Q(ended_at__lt=start) if start else Q())
        fell = Q(line__created_at__lt=session.closed_at)
        fell &= Q(line__created_at__gte=start) if start else Q()
    scenes = list(campaign.scenes.filter(begun).reverse()[:MOST_SCENES])[::-1]
    if not scenes:
        return []
    rolls = public.filter(scene__in=scenes)

    is_aimed = table.knows("at_name") & ~Q(at_name="")
    is_a_hit = is_aimed & Q(outcome__in=[Outcome.SUCCESS, Outcome.CRITICAL])
    spans = rolls.values_list("scene").annotate(
        Min("round"),
        Max("round"),
        first_hit=Min("position", filter=is_a_hit),
        last_hit=Max("position", filter=is_a_hit),
        last_roll=Max("position", filter=table.knows("outcome")),
        last_aim=Max("position", filter=is_aimed),
    )
    falls = list(viewer.falls().filter(fell, scene__in=scenes))
    felling = rolls.filter(
        is_a_hit, events__entries__in=[one.line_id for one in falls if one.shown]
    )
    rounds, hits = {}, set(felling.values_list("position", flat=True))
    for pk, first, last, first_hit, last_hit, last_roll, last_aim in spans.order_by():
        rounds[pk] = first, last, last_aim is not None
        hits |= {first_hit, last_hit or last_roll} - {None}
    hits -= {moment.position for moment in moments}
    moments = moments + story.moments_of(table, list(rolls.filter(position__in=hits)))

    stories = {
        scene.pk: _begin(
            viewer, scene, session, *rounds.get(scene.pk, (scene.round, scene.round, False))
        )
        for scene in scenes
    }
    for pk, (friends, foes) in _sides(table, rolls, party).items():
        stories[pk].party, stories[pk].foes = list(friends), story.with_copies_counted(foes)
    for one in stories.values():
        own = [moment for moment in moments if moment.scene_id == one.pk]
        own = story.best_of(own, MOST_TURNING_POINTS)
        own += [_as_moment(fall) for fall in falls if fall.scene_id == one.pk]
        one.moments = sorted(own, key=lambda moment: moment.round or 0)
    return list(stories.values())


def _as_moment(fall: Fall) -> story.Moment:
    ending, where = f"went down in round {fall.round}", (fall.scene_id, fall.round)
    return story.Moment(story.Kind.ROLL, 0, 0, fall.name, "", ending, *where, not fall.shown)


def _begin(
    viewer: Viewer,
    scene: Scene,
    session: GameSession | None,
    first: int,
    last: int,
    was_a_fight: bool,
) -> SceneStory:
    """A scene may outlast a game session, and is then told in parts."""
    if not (session and session.previous and scene.started_at < session.previous.closed_at):
        first = 1
    is_whole = not session or (scene.ended_at and scene.ended_at < session.closed_at)
    if is_whole or (session and not session.is_finished):
        last = max(scene.round, first)
    name = viewer.name_of(scene) or str(scene)
    return SceneStory(
        scene.pk, name, first, last, was_a_fight=was_a_fight, has_a_secret_name=name != str(scene)
    )


def _sides(
    table: Viewer, rolls: QuerySet[Roll], party: set[str]
) -> dict[int, tuple[dict[str, None], dict[str, None]]]:
    """By scene, the party's names and the others', of those who rolled or were aimed at."""
    named = rolls.filter(table.knows("character_name"), character__isnull=False)
    rollers = named.values_list("scene", "character_name", "npc").annotate(first=Min("position"))
    aimed = rolls.filter(table.knows_target())
    targets = aimed.values_list("scene", "at_name").annotate(first=Min("position"))
    seen = [(first, scene, name, npc) for scene, name, npc, first in rollers.order_by()]
    party = party | {name for _, _, name, npc in seen if not npc}
    seen += [(first, scene, name, name not in party) for scene, name, first in targets.order_by()]
    # An NPC that fought the party's foes, and never the party, is on its side.
    aims = set(
        aimed.filter(off_stage=False).values_list("scene", "character_name", "at_name").distinct()
    )
    hostile = {(scene, name) for scene, name, at in aims if at in party}
    hostile |= {(scene, at) for scene, name, at in aims if name in party}
    allies = {(scene, name) for scene, name, at in aims if (scene, at) in hostile} - hostile
    sides: dict[int, tuple[dict[str, None], dict[str, None]]] = defaultdict(lambda: ({}, {}))
    for _, scene, name, is_foe in sorted(seen):
        sides[scene][is_foe and (scene, name) not in allies][name] = None
    return sides
