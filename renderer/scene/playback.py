"""An object's `animation`: its mesh as a clip has it at the scene's time.

Drawing sees only plain triangles.
"""

import copy
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from renderer.errors import SettingError
from renderer.geometry.vectors import Floats
from renderer.scene.material import frozen
from renderer.scene.placement import Bounds, transform_points, world_from_object
from renderer.scene.posing import moving_arrays, posed_arrays
from renderer.scene.rig import ALL_CLIPS, Clip, Rig
from renderer.scene.scene import Object

_MOST_LISTED = 20
_POSES_KEPT = 4  # of each rig, so that a still scene keeps the arrays that the GPU already has
_VERTICES_MEASURED = 2_000_000  # over all the moments at which a clip's bounds are taken
_MARGIN = 0.005  # of those bounds' radius, for the moments in between

_poses: WeakKeyDictionary[Rig, dict[tuple[int, float], dict[str, Floats]]] = WeakKeyDictionary()
_bounds: WeakKeyDictionary[Rig, dict[int, Bounds]] = WeakKeyDictionary()


def choose(wanted: str | int, names: Sequence[Sequence[str]], setting: str, what: str) -> int:
    """Return the number of the clip or camera that is wanted, given the names that each goes by."""
    for number, own in enumerate(names):
        if wanted in own:
            return number
    numbers = [str(number) for number in range(len(names))]
    if str(wanted) in numbers:
        return int(wanted)
    labels = [f"{n} {own[0]!r}" if own else str(n) for n, own in enumerate(names[:_MOST_LISTED])]
    if len(names) > _MOST_LISTED:
        labels.append("...")
    known = f"its {what}s are {', '.join(labels)}" if names else f"it has no {what}s"
    raise SettingError(f"{setting} = {wanted!r}: not in the model; {known}")


def clips_of(obj: Object) -> list[Clip]:
    return obj.mesh.rig.clips if obj.mesh.rig else []


def chosen_clip(obj: Object) -> Clip | None:
    if obj.animation is None:
        return None
    clips = clips_of(obj)
    names = [[clip.name] if clip.name else [] for clip in clips]
    if obj.animation == ALL_CLIPS and [ALL_CLIPS] not in names and obj.mesh.rig and clips:
        return obj.mesh.rig.all_clips
    return clips[choose(obj.animation, names, "animation", "clip")]


def posed(obj: Object, time: float) -> Object:
    """Return an object whose mesh stands as its clip has it at a time."""
    if not ((clip := chosen_clip(obj)) and (rig := obj.mesh.rig)):
        return obj
    poses = _poses.setdefault(rig, {})
    key = id(clip), min(max(time, 0), clip.duration)
    if (arrays := poses.pop(key, None)) is None:
        arrays = _arrays(rig, clip, time, moving_arrays(rig.copies))
    poses[key] = arrays
    if len(poses) > _POSES_KEPT * len(rig.clips[:4]):
        del poses[next(iter(poses))]
    counted = arrays.keys() & {"positions", "triangles"}
    if any(len(arrays[name]) != len(getattr(obj.mesh, name)) for name in counted):
        raise SettingError(
            "animation: the mesh no longer has the vertices and triangles that its clips move"
        )
    mesh = copy.copy(obj.mesh)
    vars(mesh).update(arrays)
    return obj.replace(mesh=mesh)


def steady_bounds(obj: Object, now: Bounds) -> Bounds:
    """Return a box round an object's whole clip, so that the camera and the ground keep still."""
    if not ((clip := chosen_clip(obj)) and (rig := obj.mesh.rig)):
        return now
    known = _bounds.setdefault(rig, {})
    if id(clip) not in known:
        cost = len(obj.mesh.positions) + 100 * (len(clip.channels) + len(rig.copies))
        count = min(max(_VERTICES_MEASURED // cost, 5), 121)
        times = np.linspace(0, clip.duration, count).tolist()
        poses = (_arrays(rig, clip, time, {"positions"}) for time in times)
        whole = Bounds.around([Bounds.of_points(pose["positions"]) for pose in poses])
        known[id(clip)] = Bounds.of_box(whole.low, whole.high).grown(_MARGIN * whole.radius)
    corners = transform_points(world_from_object(obj), known[id(clip)].corners[:, :3])
    return Bounds.of_box(np.minimum(corners.min(0), now.low), np.maximum(corners.max(0), now.high))


def _arrays(rig: Rig, clip: Clip, time: float, names: set[str]) -> dict[str, Floats]:
    with np.errstate(all="ignore"):  # drawing refuses positions that are not finite
        arrays = posed_arrays(rig.tree, rig.copies, rig.tree.pose(clip, time), names)
    return {name: frozen(np.array(rows)) for name, rows in arrays.items()}
