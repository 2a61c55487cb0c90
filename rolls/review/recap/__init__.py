"""What happened in one game session, or in the whole campaign.

Read as the whole table, a recap is safe to read aloud. Read as a member, it also has what only
they may see, and each such part says so.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db.models import QuerySet

from characters.models import Campaign, Character, LedgerEntry, Membership, Visibility
from characters.text import isolated
from rolls.models import GameSession, Roll
from rolls.review.recap import story
from rolls.review.recap.counts import COUNTED, RollCount, counted
from rolls.review.recap.ledgers import KarmaAccount, Ledgers
from rolls.review.recap.party import left_out, party_in
from rolls.review.recap.scenes import SceneStory, scene_stories
from rolls.visibility import Viewer

# So many moments fit on a screen with the rest. The others are folded.
LEADING = 8


@dataclass(frozen=True)
class Recap:
    campaign: Campaign
    session: GameSession | None
    notes: str
    shares: list[RollCount]
    without_character: list[Membership]
    accounts: list[KarmaAccount]
    left_out: list[str] = field(default_factory=list)
    # Those outside its scenes.
    moments: list[story.Moment] = field(default_factory=list)
    met: list[str] = field(default_factory=list)
    changes: list[LedgerEntry] = field(default_factory=list)
    scenes: list[SceneStory] = field(default_factory=list)

    @property
    def rolls(self) -> int:
        return sum(share.rolls for share in self.shares)

    @property
    def most_rolls(self) -> int:
        return max(share.rolls for share in self.shares)

    @property
    def in_place_of_a_story(self) -> str:
        if self.moments or self.scenes:
            return ""
        return f"{counted(self.rolls, 'roll')}, made in secret." if self.rolls else ""

    @property
    def leading_moments(self) -> list[story.Moment]:
        return story.best_of(self.moments, LEADING)

    @property
    def other_moments(self) -> list[story.Moment]:
        leading = self.leading_moments
        return [moment for moment in self.moments if moment not in leading]

    @property
    def changes_in_words(self) -> dict[str, str]:
        """Each award, wound or advance, added up for a character, with all who had the same."""
        totals: Counter[tuple[Character, str, str, str]] = Counter()
        for line in self.changes:
            totals[line.pool.character, line.kind, line.pool_name, line.reason] += line.amount
        characters = defaultdict(list)
        for (character, kind, pool, reason), amount in totals.items():
            change = f"{amount:+}".replace("-", "−")
            words = f"{change} {isolated(pool)} ({isolated(reason)})"
            if amount:
                is_advance = kind == LedgerEntry.Kind.SPENT
                characters[f"advanced {reason}" if is_advance else words].append(character.name)
        return {words: story.listed(names) for words, names in characters.items()}

    @property
    def endings(self) -> list[RollCount]:
        return [share for share in self.shares if share.ending]


def rolls_that_count(viewer: Viewer, session: GameSession | None) -> QuerySet[Roll]:
    rolls = viewer.rolls().filter(voided=False)
    return rolls.filter(session=session) if session else rolls


def recap_of(campaign: Campaign, viewer: Viewer, session: GameSession | None) -> Recap:
    # Who was there, and who faced whom, read the same for everyone.
    table = Viewer(campaign.pk)
    rolls, public = rolls_that_count(viewer, session), rolls_that_count(table, session)
    party = party_in(campaign, table, session)
    is_past = bool(session and session.is_finished)
    shares = {it.character.pk: RollCount(it.character, member=it, is_past=is_past) for it in party}
    others, people = RollCount(None), set()
    for group, count in viewer.tally(rolls, *COUNTED):
        share = others if group.get("npc") else shares.get(group.get("character_id", 0), others)
        share.add(group, count)
        if group.get("visibility") == Visibility.PUBLIC:
            people.add(group["roller_name"])

    present = {pk: s for pk, s in shares.items() if s.rolls or (s.member and s.member.was_there)}
    ledgers = Ledgers(
        [one.character for one in party if viewer.controls(one.character.owner_id)], session
    )
    for pk, share in present.items():
        share.pools = ledgers.balances[pk]
    rolled = {pk for pk, share in shares.items() if share.rolls}
    # A roll with no sheet bears its roller's name, which even a secret one shows.
    sheetless = public.filter(character=None, off_stage=False)
    people |= set(sheetless.values_list("character_name", flat=True).distinct())
    # Who had joined by then is not recorded, so this is said only of the present.
    players = [] if is_past else list(campaign.members.filter(is_gm=False).select_related("user"))
    owners = {one.character.owner_id for one in party if not one.character.retired}
    party_names = {it.name for one in party for it in one.throughout}

    moments = story.moments(viewer, rolls, bool(campaign.game.points))
    scenes = scene_stories(campaign, viewer, session, public, moments, party_names)
    scene_ids = {scene.pk for scene in scenes}
    moments = [moment for moment in moments if moment.scene_id not in scene_ids]
    return Recap(
        campaign,
        session,
        notes=session.notes if session and viewer.is_gm else "",
        shares=sorted(present.values(), key=lambda one: -one.rolls) + [others] * bool(others.rolls),
        without_character=[member for member in players if member.user_id not in owners],
        accounts=ledgers.karma(set(present)),
        left_out=left_out(party, rolled, people) if not session or session.last_roll_at else [],
        moments=moments or story.last_rolls(viewer, rolls.exclude(scene__in=scene_ids)),
        met=story.met(table, public, party_names),
        changes=ledgers.changes(),
        scenes=scenes,
    )
