"""From the feed of a whole array to those of the elements that a linked program uses."""

import functools
import re
from collections.abc import Mapping

from renderer.glsl.inputs import Feeds, without_indices


def feeds_of_elements(lengths: Mapping[str, int], named: Feeds, found: Feeds) -> Feeds:
    """`lengths` has each uniform in use, and `named` what its name says. `found` has no indices."""
    found = found | _of_components(found)
    feeds: Feeds = {}
    for name in lengths:
        whole, number = _split(name)
        own, feed = named.get(name), found.get(whole)
        is_chosen = own and (own.how == "bound" or own.input == "earlier_pass")
        if feed is None or (is_chosen and own and own.input != feed.input):
            feed = own
        if feed:
            feeds[name] = feed._replace(number=number) if number else feed

    # Lamps of one type share out its lights, in the order in which they were found.
    lamps = {feed.lamp: feed.light_type for feed in found.values() if feed.lamp}
    room = dict.fromkeys(lamps, 0)
    for name, feed in feeds.items():
        if feed.lamp:
            room[feed.lamp] = max(room[feed.lamp], feed.number + lengths[name])
    order = [name for name in found if name in lamps]
    skipped = {
        lamp: sum(room[other] for other in order[:at] if lamps[other] == lamps[lamp])
        for at, lamp in enumerate(order)
    }
    return {
        name: feed._replace(skipped=skipped[feed.lamp]) if skipped.get(feed.lamp) else feed
        for name, feed in feeds.items()
    }


def _of_components(found: Feeds) -> Feeds:
    return {
        name: feed._replace(component=number)
        for feed in found.values()
        for number, name in enumerate(feed.components)
    }


@functools.lru_cache(4096)
def _split(name: str) -> tuple[str, int]:
    index = re.search(r"\[(\d+)\]", name)
    return without_indices(name), int(index[1]) if index else 0
