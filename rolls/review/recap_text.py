"""The recap as Markdown. It uses lists, since chat apps draw no tables."""

from collections.abc import Iterator

from rolls.markdown import as_text
from rolls.review.recap import Recap, counted


def recap_markdown(recap: Recap) -> str:
    return "\n".join(_lines(recap)) + "\n"


def _lines(recap: Recap) -> Iterator[str]:
    yield f"# {as_text(recap.campaign.name)}: {as_text(str(recap.session or 'the story so far'))}"
    yield from ("", f"{counted(recap.rolls, 'roll')}, not counting voided ones.")
    if recap.notes:
        yield from ("", "## GM's notes", "")
        yield from (f"{as_text(line.strip())}  " for line in recap.notes.splitlines())
    yield from ("", "## Who rolled", "")
    for share in recap.shares:
        highlights = f" ({share.highlights})" if share.highlights else ""
        yield f"- {as_text(share.name)}: {counted(share.rolls, 'roll')}{highlights}"
        if used := ", ".join(f"{as_text(name)} ×{count}" for name, count in share.most_used):
            yield f"  - Used most: {used}"
        if share.rolls and share.never_used:
            yield f"  - Never used: {', '.join(map(as_text, share.never_used))}"
    if recap.rolls and recap.left_out:
        yield from ("", f"Left out: {', '.join(map(as_text, recap.left_out))}")
    if recap.accounts:
        yield from ("", "## Karma", "")
    for account in recap.accounts:
        awarded = f"{'was given' if account.awarded > 0 else 'lost'} {abs(account.awarded)}, "
        yield (
            f"- {as_text(account.pool.character.name)}: started with {account.start}, earned "
            f"{account.earned}, {awarded if account.awarded else ''}spent {account.spent}, "
            f"{account.left} left"
        )
