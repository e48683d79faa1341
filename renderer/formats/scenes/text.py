"""Changing the text of a scene file to mean other values, touching as little of it as possible."""

import re
from typing import Any

import tomlkit

from renderer.formats.scenes.entries import origins, spelling
from renderer.formats.scenes.toml_sections import Section, split_sections

# Written under headers; any other table is written on one line.
SECTIONS = ("camera", "lights", "objects")

Values = dict[str, Any]


def updated(text: str, old: Values, new: Values) -> str:
    """Return a text that means `new`, given one that means `old`."""
    sections, ending = split_sections(text if text.endswith("\n") or not text else text + "\n")
    top = tomlkit.parse(sections[0].text)
    headed = {section.name for section in sections}
    if "version" not in top:
        top["version"] = new["version"]
    for name in [*new, *(name for name in old if name not in new)]:
        before, after = old.get(name), new.get(name)
        if spelling(before) == spelling(after):
            continue
        if name in headed or (name in SECTIONS and after and name not in top):
            sections = _with_sections_updated(sections, name, before, after)
            if after == []:  # no header can say so
                top[name] = []
        else:
            _set(top, name, before, after)
    sections[0].text = top.as_string()
    return "".join(section.gap + section.text for section in sections) + ending


def _with_sections_updated(
    sections: list[Section], name: str, before: Any, after: Any
) -> list[Section]:
    places = [section for section in sections if section.name == name]
    if isinstance(after or before, dict):
        text = places[0].text if places else f"[{name}]\n"
        texts = [_table_text(text, name, before or {}, after or {})]
    else:
        texts = _entry_texts([place.text for place in places], name, before or [], after or [])
    # The gaps stay where they are, and the tables move between them.
    for place, text in zip(places, texts, strict=False):
        place.text = text
    for place in places[len(texts) :]:
        place.text = ""
        place.gap = place.gap.rstrip() + "\n" if place.gap.strip() else ""
    added = [Section(name, text, "\n") for text in texts[len(places) :]]
    ends = (index + 1 for index, section in enumerate(sections) if section.name == name)
    at = max(ends, default=len(sections))
    return [*sections[:at], *added, *sections[at:]]


def _entry_texts(texts: list[str], name: str, old: list[Values], new: list[Values]) -> list[str]:
    """Return the text of each new entry. One that was there before takes its own text along."""
    # A file may give its one light or object as a plain table.
    texts = [
        re.sub(rf"(?m)^([ \t]*)\[[ \t]*{name}[ \t]*\]", rf"\1[[{name}]]", text) for text in texts
    ]
    return [
        _table_text(f"[[{name}]]\n", name, {}, entry)
        if origin is None
        else _table_text(texts[origin], name, old[origin], entry)
        for entry, origin in zip(new, origins(old, new), strict=True)
    ]


def _table_text(text: str, name: str, old: Values, new: Values) -> str:
    if spelling(old) == spelling(new):
        return text
    document = tomlkit.parse(text)
    table = document[name]
    _merge(table[0] if isinstance(table, list) else table, old, new)
    return document.as_string()


def _merge(table: Any, old: Values, new: Values) -> None:
    for name in [*new, *(name for name in old if name not in new)]:
        # A light's type can be left out, but may no longer follow from its other keys.
        if name not in table or spelling(old.get(name)) != spelling(new.get(name)):
            _set(table, name, old.get(name), new.get(name))


def _set(table: Any, name: str, before: Any, after: Any) -> None:
    item = table.get(name)
    if after is None:
        del table[name]
    elif isinstance(item, dict) and isinstance(before, dict) and isinstance(after, dict) and after:
        _merge(item, before, after)
    elif name in SECTIONS and isinstance(item, list) and before and after:
        _merge_inline_entries(item, before, after)
    else:
        table[name] = _inline(after)


def _merge_inline_entries(array: Any, old: list[Values], new: list[Values]) -> None:
    """Update an array that has its entries in braces.

    A comment stays with one unless the order has changed.
    """
    sources = origins(old, new)
    places = list(range(len(old)))  # what the array holds, as indices of `old`
    for gone in sorted(set(places) - set(sources), reverse=True):
        del array[gone], places[gone]
    for index, (entry, origin) in enumerate(zip(new, sources, strict=True)):
        if origin is None:
            array.insert(index, _inline(entry))
        elif spelling(before := old[places.pop(0)]) != spelling(entry):
            _merge(array[index], before, entry)


def _inline(value: object) -> Any:
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _inline(own) for name, own in value.items()})
        return table
    return value
