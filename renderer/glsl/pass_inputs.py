"""Which of a shader's samplers read what an earlier pass drew: a buffer or, in post-processing, the
picture.
"""

import re
from collections.abc import Collection, Sequence

from renderer.glsl.conventions import POST_NAMES, POST_RULES
from renderer.glsl.declarations import declarations
from renderer.glsl.inputs import Feed
from renderer.glsl.sections import buffer_of, sections_among
from renderer.glsl.source import text_of
from renderer.glsl.stages import StageText
from renderer.glsl.words import NOISE, fits, words_of
from renderer.scene.shaders import Shaders

PICTURE = "u_Picture"


def pass_inputs(shaders: Shaders, stages: Collection[StageText]) -> dict[str, Feed]:
    """Return a feed for each such sampler that is used.

    Its `of` is a buffer's name, or one of POST_NAMES.
    """
    sections = sections_among({name for stage in stages for name in stage.tested}, shaders)
    buffers = {*shaders.buffers, *filter(None, map(buffer_of, sections))}
    if not (buffers or shaders.shading == "post"):
        return {}
    samplers, bind, feeds = _samplers(stages), dict(shaders.bind), {}
    for name in samplers:
        wanted, how = bind.get(name, name), "bound" if name in bind else "name"
        if wanted in buffers or (shaders.shading == "post" and wanted in POST_NAMES):
            feeds[name] = Feed("earlier_pass", how, of=wanted)
        elif shaders.shading == "post" and (guess := _guessed(wanted)):
            feeds[name] = Feed("earlier_pass", "guess" if how == "name" else how, of=guess)
    left = [name for name in samplers if name not in feeds and name not in bind]
    if (
        shaders.shading == "post"
        and len(left) == 1
        and all(feed.of != PICTURE for feed in feeds.values())
    ):
        feeds[left[0]] = Feed("earlier_pass", "guess", of=PICTURE)
    return feeds


def _samplers(stages: Collection[StageText]) -> Sequence[str]:
    found = []
    for stage in stages:
        text = text_of(stage.users)
        declared = (
            each
            for each in declarations(stage.lines)
            if each.type == "sampler2D" and each.line.is_users
        )
        found += [
            each.name for each in declared if len(re.findall(rf"\b{each.spelled}\b", text)) > 1
        ]
    return list(dict.fromkeys(found))


def _guessed(name: str) -> str | None:
    if re.search(r"[1-9]$", name):  # as in texture1, which is some other picture
        return None
    words = set(words_of(name)) - NOISE - {"texture", "t", "buffer", "scene", "screen"}
    return next((rule.input for rule in POST_RULES if fits(words, rule.patterns)), None)
