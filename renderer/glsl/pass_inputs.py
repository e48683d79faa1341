"""Which of a shader's samplers read a channel, or what an earlier pass drew: a buffer or, in
post-processing, the picture.
"""

import re
from collections.abc import Collection

from renderer.glsl.channels import Channel, buffer_name
from renderer.glsl.conventions import POST_NAMES, POST_RULES
from renderer.glsl.declarations import declarations, is_used
from renderer.glsl.inputs import Feed
from renderer.glsl.sections import buffer_of, sections_among
from renderer.glsl.stages import StageText
from renderer.glsl.words import NOISE, fits, words_of
from renderer.scene.shaders import Shaders

PICTURE = "u_Picture"


def pass_inputs(shaders: Shaders, stages: Collection[StageText]) -> dict[str, Feed]:
    """Return a feed for each such sampler that is used.

    An earlier pass's `of` is a buffer's name, or one of POST_NAMES.
    """
    sections = sections_among({name for stage in stages for name in stage.tested}, shaders)
    buffers = {*shaders.buffers, *filter(None, map(buffer_of, sections))}
    buffers |= {each.target for stage in stages for each in stage.passes}
    channels = {name: each for stage in stages for name, each in stage.channels.items()}
    if not (buffers or channels or shaders.shading == "post"):
        return {}
    samplers = _samplers(stages)
    bind = dict(shaders.bind)
    feeds: dict[str, Feed] = {}
    for name, type_ in samplers.items():
        wanted = bind.get(name, name)
        how = "bound" if name in bind else "name"
        channel = channels.get(name)
        is_post = shaders.shading == "post" and type_ == "sampler2D"
        if (wanted in buffers and type_ == "sampler2D") or (is_post and wanted in POST_NAMES):
            feeds[name] = Feed("earlier_pass", how, of=wanted, channel=_sampling_alone(channel))
        elif channel and channel.source and (name not in bind or channel.in_bytes):
            feeds[name] = channel_feed(channel)
        elif is_post and (guess := _guessed(wanted)):
            feeds[name] = Feed("earlier_pass", "guess" if how == "name" else how, of=guess)
    flat = {name for name, type_ in samplers.items() if type_ == "sampler2D"}
    left = list(flat - feeds.keys() - bind.keys())
    reads_picture = any(feed.of == PICTURE for feed in feeds.values())
    if shaders.shading == "post" and len(left) == 1 and not reads_picture:
        feeds[left[0]] = Feed("earlier_pass", "guess", of=PICTURE)
    return feeds


def channel_feed(channel: Channel) -> Feed:
    if channel.source == "shader":
        return Feed("earlier_pass", channel.how, of=buffer_name(channel.files[0]), channel=channel)
    return Feed(channel.source, channel.how, channel=channel)


def _sampling_alone(channel: Channel | None) -> Channel | None:
    """What the scene binds replaces a channel's source."""
    return channel and Channel(sampling=channel.sampling)


def _samplers(stages: Collection[StageText]) -> dict[str, str]:
    """Return the type of each that is used."""
    return {
        each.name: each.type
        for stage in stages
        for each in declarations(stage.lines)
        if each.type.startswith("sampler") and each.line.is_users and is_used(each, stage.users)
    }


def _guessed(name: str) -> str | None:
    if re.search(r"[1-9]$", name):  # as in texture1, which is some other picture
        return None
    words = set(words_of(name)) - NOISE - {"texture", "t", "buffer", "scene", "screen"}
    return next((rule.input for rule in POST_RULES if fits(words, rule.patterns)), None)
