"""Game sessions, which start by themselves after a long gap."""

from django.db.models import Max

from characters.actions.editing import StaleEdit
from characters.errors import Refused
from characters.models import Campaign, Membership
from characters.prepared import Prepared
from characters.writes import Write, catch_up, writing
from rolls.models import DefenceShare, GameSession

_latest = Prepared(lambda campaign: GameSession.objects.filter(campaign=campaign)[:1])


def current_session(write: Write) -> GameSession:
    latest = _latest.first(write.campaign.pk)
    return latest if latest and not latest.is_over else _begin(write, latest)


def start_session(gm: Membership, name: str) -> GameSession:
    with writing(gm, as_gm=True) as write:
        latest = _latest.first(write.campaign.pk)
        # One that was played in entries alone is over too, if a GM says so.
        if latest and not latest.last_roll_at:
            told = latest.entries.filter(private=False, removed_at=None)
            latest.last_roll_at = told.aggregate(last=Max("created_at"))["last"]
            latest.save(update_fields=["last_roll_at"])
        session = _begin(write, latest, name)
        session.name, session.revision = name or session.name, write.revision
        session.save()
        return session


def _begin(write: Write, latest: GameSession | None, name: str = "") -> GameSession:
    # Splits end with their session, and naming one that has no rolls yet does not end it.
    if latest and (latest.last_roll_at or latest.is_over):
        DefenceShare.objects.filter(defender__campaign=write.campaign).delete()
    # One that has no rolls yet was prepared ahead, or is a second tap on the button.
    if latest and latest.last_roll_at is None and (not name or latest.name in ("", name)):
        latest.started_at = write.now
        latest.save(update_fields=["started_at"])
        return latest
    if latest:
        latest.ended_at = min(latest.closed_at, write.now)
        latest.save(update_fields=["ended_at"])
    number = latest.number + 1 if latest else 1
    return write.campaign.sessions.create(number=number, started_at=write.now)


def edit_session(
    gm: Membership,
    session: GameSession,
    name: str,
    notes: str,
    revision: int,
    summary: str | None = None,
) -> None:
    with writing(gm, as_gm=True) as write:
        catch_up(session)
        if session.revision != revision:
            raise StaleEdit(
                f"This was edited while you were typing. It is now called “{session}”, "
                f"with the notes “{session.notes}” and the summary “{session.summary}”."
            )
        session.name, session.notes, session.revision = name, notes, write.revision
        session.summary = session.summary if summary is None else summary
        session.save(update_fields=["name", "notes", "summary", "revision"])


def open_session(campaign: Campaign) -> GameSession | None:
    """The session that the next roll would go into, if it exists yet."""
    latest = campaign.sessions.first()
    return latest if latest and not (latest.is_over and latest.last_roll_at) else None


def write_in_session(
    gm: Membership, session_id: int | None, texts: dict[str, tuple[str, str]]
) -> None:
    """Set the `notes` and `summary`, each given as it was opened and as it is now.

    With no session to name, this opens the one that the next roll will go into.
    """
    with writing(gm, as_gm=True) as write:
        session = write.campaign.sessions.filter(pk=session_id or 0).first() or current_session(
            write
        )
        for name, (opened, typed) in texts.items():
            if typed != opened:
                if getattr(session, name) not in (opened, typed):
                    raise StaleEdit(f"Someone changed the {name} while you were typing.")
                setattr(session, name, typed)
        session.revision = write.revision
        session.save(update_fields=[*texts, "revision"])


def remove_session(gm: Membership, session: GameSession) -> None:
    """Take back a session that was started by mistake. Its rolls join the one before it."""
    with writing(gm, as_gm=True):
        catch_up(session)
        if session.notes or session.summary:
            raise Refused(f"{session} has notes or a summary. Move or clear those first.")
        previous = session.previous
        if not previous and (session.last_roll_at or session.entries.exists()):
            raise Refused("The first session stays, since its log has nowhere else to go.")
        session.entries.update(session=previous)
        if previous and (session.last_roll_at or not session.following):
            session.rolls.update(session=previous)
            previous.last_roll_at = session.last_roll_at or previous.last_roll_at
            previous.ended_at = session.ended_at
            previous.save(update_fields=["last_roll_at", "ended_at"])
        session.delete()
