"""The recap as Markdown. It uses lists, since chat apps draw no tables."""

from collections.abc import Iterator

from rolls.markdown import as_text
from rolls.review.recap import Recap
from rolls.review.recap.counts import counted
from rolls.review.recap.story import Moment

_SECRET = "**(secret)**"


def recap_markdown(recap: Recap) -> str:
    return "\n".join(_lines(recap)) + "\n"


def _lines(recap: Recap) -> Iterator[str]:
    yield f"# {as_text(recap.campaign.name)}: {as_text(str(recap.session or 'the story so far'))}"
    if recap.session and recap.session.summary:
        yield from ("", *_paragraphs(recap.session.summary))
    for heading, lines in _story(recap):
        yield from ("", f"## {heading}", "", *lines) if lines else ()
    yield from _statistics(recap)


def _paragraphs(text: str) -> list[str]:
    return [f"{as_text(line.strip())}  " for line in text.splitlines()]


def _item(who: str, *rest: str, is_secret: bool = False) -> str:
    parts = [f"- **{as_text(who)}**", *(as_text(part) for part in rest if part)]
    return _marked(" · ".join(parts), is_secret)


def _marked(line: str, is_secret: bool = True) -> str:
    return f"{line} {_SECRET}" if is_secret else line


def _moments(moments: list[Moment]) -> list[str]:
    return [_item(one.who, one.what, one.ending, is_secret=one.is_secret) for one in moments]


def _story(recap: Recap) -> Iterator[tuple[str, list[str]]]:
    """Each heading, with its lines."""
    yield "What happened", _moments(recap.moments) or _paragraphs(recap.in_place_of_a_story)
    for scene in recap.scenes:
        moments = _moments(scene.moments)
        heading = _marked(as_text(scene.name), scene.has_a_secret_name)
        yield heading, [as_text(scene.outline), *[""] * bool(moments), *moments]
    yield "Who was met", [f"- {as_text(name)}" for name in recap.met]
    changes = recap.changes_in_words.items()
    yield (
        "Awards, wounds and advances",
        [_item(names, words, is_secret=True) for words, names in changes],
    )
    yield (
        "How they ended" if recap.session else "How they stand",
        [_item(one.name, *one.ending, is_secret=bool(one.pools)) for one in recap.endings],
    )
    yield _marked("GM's notes"), _paragraphs(recap.notes)


def _statistics(recap: Recap) -> Iterator[str]:
    yield from ("", "## Who rolled", "")
    yield from (f"{counted(recap.rolls, 'roll')}, not counting voided ones.", "")
    for share in recap.shares:
        highlights = f" ({share.highlights})" if share.highlights else ""
        line = f"- {as_text(share.name)}: {counted(share.rolls, 'roll')}{highlights}"
        yield _marked(line, share.is_secret)
        if used := ", ".join(f"{as_text(name)} ×{count}" for name, count in share.most_used):
            yield f"  - Used most: {used}"
        if share.rolls and share.never_used:
            yield f"  - Never used: {', '.join(map(as_text, share.never_used))}"
    if recap.rolls and recap.left_out:
        yield from ("", f"Left out: {', '.join(map(as_text, recap.left_out))}")
    if recap.accounts:
        yield from ("", _marked("## Karma"), "")
    for account in recap.accounts:
        awarded = f"{'was given' if account.awarded > 0 else 'lost'} {abs(account.awarded)}, "
        yield (
            f"- {as_text(account.pool.character.name)}: started with {account.start}, "
            f"earned {account.earned}, {awarded if account.awarded else ''}spent {account.spent}, "
            f"{account.left} left"
        )
        for late in account.late:
            yield f"  - Late, and counted above: {as_text(str(late.entry))}"
