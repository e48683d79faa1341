"""glTF's animations as clips."""

import numpy as np

from renderer.formats.gltf.accessors import Accessors
from renderer.formats.gltf.document import GltfDocument, Json
from renderer.formats.gltf.nodes import AT_REST
from renderer.formats.models.faults import InvalidError
from renderer.scene.rig import AnimationChannel, Clip

_VALUES_IN_A_KEYFRAME = {"STEP": 1, "LINEAR": 1, "CUBICSPLINE": 3}


def read_clips(document: GltfDocument, accessors: Accessors) -> list[Clip]:
    """A clip keeps its number even if some of its channels cannot be read."""
    clips = []
    for number, given in enumerate(document.json.get("animations", ())):
        channels = []
        for channel in given.get("channels", ()):
            with document.optional(f"a channel of animations[{number}]"):
                if "node" in channel["target"]:  # any other target is an extension's
                    document.item("nodes", channel["target"]["node"])
                    sampler = given["samplers"][channel["sampler"]]
                    channels.append(_channel(channel["target"], sampler, accessors))
        duration = max((float(channel.times[-1]) for channel in channels), default=0)
        clips.append(Clip(str(given.get("name", "")), channels, max(duration, 0)))
    return clips


def _channel(target: Json, sampler: Json, accessors: Accessors) -> AnimationChannel:
    path, interpolation = target["path"], sampler.get("interpolation", "LINEAR")
    if path not in (*AT_REST, "weights") or interpolation not in _VALUES_IN_A_KEYFRAME:
        raise InvalidError(f"it changes {path!r} by {interpolation!r}")
    times = accessors.floats(sampler["input"]).ravel()
    values = accessors.floats(sampler["output"])
    are_finite = np.isfinite(times).all() and np.isfinite(values).all()
    if not are_finite or (times[1:] < times[:-1]).any():
        raise InvalidError("its keyframes are out of order, or not finite")
    width = len(AT_REST[path]) if path in AT_REST else -1
    shape = len(times), _VALUES_IN_A_KEYFRAME[interpolation], width
    # A time such as 0.1 is a little later as float32. Rounding lets a step happen at the time that
    # its author typed.
    times = times.astype(float).round(6)
    return AnimationChannel(
        target["node"], path, interpolation, times, values.reshape(shape).astype(float)
    )
