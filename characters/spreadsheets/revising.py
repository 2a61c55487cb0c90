"""An NPC's sheet as a row of a table would leave it. What has no column is left alone."""

from typing import Any

from characters.paste import words
from characters.paste.table import Record, Role, Table
from characters.sheets.sheet import PoolRow, Sheet, points_name
from characters.text import fold

_LISTS = {"traits": Role.TRAIT, "skills": Role.SKILL, "pools": Role.POOL, "tags": Role.TAG}
# A cell always gives these. It may say nothing of a description, a maximum or the like.
_ALWAYS_GIVEN = ("value", "balance", "modifier")


def revised(stored: Sheet, given: Sheet, table: Table, row: Record) -> Sheet:
    is_whole, roles = table.is_whole(row), {column.role for column in table.columns}
    sheet, given = stored.model_copy(), given if is_whole else _sorted_as(stored, given)
    if is_whole or Role.CONCEPT in roles:
        sheet.concept = given.concept
    if is_whole or Role.TROUBLE in roles:
        sheet.trouble = given.trouble
        if given.trouble and stored.trouble:
            sheet.trouble = _overruled(stored.trouble, given.trouble, is_whole)
    sheet.notes = given.notes if is_whole else _notes(stored.notes, given.notes, table)
    for section, role in _LISTS.items():
        new, rows = {fold(one.name): one for one in getattr(given, section)}, []
        for old in getattr(stored, section):
            # Every sheet has its Karma and a harm pool, and a timed tag is its scene's.
            is_needed = role is Role.POOL and (old.harm or points_name(table.system, old.name))
            stays = is_needed or (role is Role.TAG and old.until)
            use = old.use if role is Role.TAG else ""
            if one := new.pop(fold(old.name), None):
                rows.append(_overruled(old, one, is_whole))
            elif stays or not (is_whole or table.has_a_column_for(section, old.name, use)):
                rows.append(old)
        setattr(sheet, section, [*rows, *new.values()])
    if marked := [fold(pool.name) for pool in given.pools if pool.harm]:
        sheet.pools = [
            one.model_copy(update={"harm": fold(one.name) in marked}) for one in sheet.pools
        ]
    return sheet


def _sorted_as(stored: Sheet, given: Sheet) -> Sheet:
    """A column of numbers is taken for a Trait, unless this NPC has a Skill or pool of its name."""
    sections = {
        fold(one.name): name
        for name in ("pools", "skills", "traits")
        for one in getattr(stored, name)
    }
    lists: dict[str, Any] = {"traits": [], "skills": [*given.skills], "pools": [*given.pools]}
    for one in given.traits:
        section = sections.get(fold(one.name), "traits")
        as_a_pool = section == "pools" and PoolRow.model_construct(name=one.name, balance=one.value)
        lists[section].append(as_a_pool or one)
    return given.model_copy(update=lists)


def _overruled(old: Any, new: Any, is_whole: bool) -> Any:
    given = (*_ALWAYS_GIVEN, *(("description", "defence", "maximum") if is_whole else ()))
    return old.model_copy(update={name: one for name, one in new if one or name in given})


def _notes(stored: str, given: str, table: Table) -> str:
    """With no column for the notes as a whole, a column such as Habitat has a line among them."""
    columns = [column for column in table.columns if column.role is Role.NOTE]
    if any(words.label_of(column.head) == "notes" for column in columns):
        return given
    lines, heads = given.splitlines(), tuple(f"{column.name}: " for column in columns)
    kept = [line for line in stored.splitlines() if line in lines or not line.startswith(heads)]
    return "\n".join([*kept, *(line for line in lines if line not in kept)]).strip()


def what_differs(stored: Sheet, sheet: Sheet) -> list[str]:
    """The names of the parts that do."""
    names = [part for part in ("concept", "notes") if getattr(stored, part) != getattr(sheet, part)]
    if stored.trouble != sheet.trouble:
        names.append("Trouble")
    for section in _LISTS:
        old, new = ({one.name: one for one in getattr(side, section)} for side in (stored, sheet))
        names += [name for name in old | new if old.get(name) != new.get(name)]
    return names
