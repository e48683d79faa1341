"""Leaving out the triangles that cannot be seen."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary, proxy

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128_intdigest

from renderer.geometry.interior import Interior
from renderer.geometry.solids import is_solid
from renderer.gpu.device import Gpu
from renderer.render.cache import cached
from renderer.render.draw_list import DrawCall
from renderer.render.pass_inputs import Pass
from renderer.render.resolved import ResolvedFrame
from renderer.render.speedups.clusters import ClusterSieve
from renderer.render.speedups.sieve import CAPACITY, Sieve
from renderer.scene.placement import Array
from renderer.scene.prepared import PreparedMesh, Submesh
from renderer.scene.view import View

INDOORS_FROM = 10_000  # triangles in a mesh that the eye is among
SIEVE_FROM = 600_000  # triangles in a mesh
CLUSTERS_FROM = 200_000  # triangles with one material, in a mesh that is not solid

_solid_by_contents: dict[object, bool] = {}  # a few bytes for each mesh that has been drawn


class _MeshFacts:
    """What has been worked out about one mesh."""

    def __init__(self, mesh: PreparedMesh) -> None:
        self._mesh: PreparedMesh = proxy(mesh)  # or it could never be freed
        self.sieves: dict[tuple[Submesh | None, str], Sieve] = {}
        self.times_drawn: Counter[Submesh] = Counter()

    @cached_property
    def is_solid(self) -> bool:
        return _is_solid(*self._surface)

    @cached_property
    def interior(self) -> Interior:
        return Interior(*self._surface)

    @property
    def _surface(self) -> tuple[NDArray[Any], NDArray[Any]]:
        given, prepared = self._mesh.given, self._mesh.mesh
        if "normals" not in given:  # then no triangle was turned over, and these need less welding
            return given["positions"], given["triangles"]
        return prepared.positions, prepared.triangles


def _is_solid(positions: NDArray[Any], triangles: NDArray[Any]) -> bool:
    """A suite of tests loads one model again and again, so the answer is kept by its contents."""
    key = xxh3_128_intdigest(positions.data), xxh3_128_intdigest(triangles.data), positions.dtype
    if (answer := _solid_by_contents.get(key)) is None:
        answer = _solid_by_contents[key] = is_solid(positions, triangles)
    return answer


@cached
def _holds(known: _MeshFacts, point: Array) -> bool:
    """Each material of a mesh asks."""
    return known.interior.holds(point)


def _near_plane_cuts_nothing(frame: ResolvedFrame, view: View) -> bool:
    """Left to itself, the camera puts it short of the nearest surface, or else gives up on that."""
    is_the_cameras = view.eye is frame.view.eye and view.perspective
    camera = frame.scene.camera
    return is_the_cameras and camera.near is None and not (camera.aperture or view.logarithmic)


@cached(kept=3)
def _lighter(call: DrawCall, hides_back: bool, shades_hidden: bool) -> DrawCall:
    """Return a call that draws the same with less work."""
    features = call.features
    if shades_hidden:
        features += (("RENDERER_SHADES_HIDDEN", True),)
    if hides_back and call.shaders.shading != "phong":  # where it is worth another program
        features += (("HAS_BACK_FACES", False),)
    return replace(call, sides=("front",) if hides_back else call.sides, features=features)


class Culler:
    def __init__(self, gpu: Gpu) -> None:
        # Other drivers set triangles up faster than a shader can sift them.
        self.sifts = "llvmpipe" in gpu.name
        self._tells_hidden = self.sifts and "GL_ARB_ES3_1_compatibility" in gpu.ctx.extensions
        self._known: WeakKeyDictionary[PreparedMesh, _MeshFacts] = WeakKeyDictionary()

    def visible(
        self, frame: ResolvedFrame, calls: Iterable[DrawCall], pass_: Pass
    ) -> Iterator[DrawCall]:
        view, sifted = pass_.view, None
        is_all_in_front = view.depth_span(frame.bounds)[0] > view.near
        shades_hidden = self._tells_hidden and frame.gpu.ctx.fbo.samples > 1  # see filtering.glsl
        for call in calls:
            # Hidden triangles can be left out only if we know where they go, and what hides them.
            if not frame.traits(call.shaders).only_reflects:
                yield call
                continue
            has_faces = call.submesh.kind == "triangles"
            is_in_front = is_all_in_front or view.depth_span(call.bounds)[0] > view.near
            hides_back = has_faces and self._hides_back(frame, call, view, is_in_front)
            if hides_back or shades_hidden:
                call = _lighter(call, hides_back, shades_hidden)
            if not (has_faces and (sieve := self._sieve(frame, call, pass_))):
                yield call
                continue
            question = sieve, id(call.world_from_object), call.sides
            if question != sifted:  # or else it is the mesh's next material
                sieve.sift(call, pass_)
            sifted = question
            yield from sieve.calls(call, view)

    def _hides_back(
        self, frame: ResolvedFrame, call: DrawCall, view: View, is_in_front: bool
    ) -> bool:
        """From outside, a closed opaque mesh hides its own back faces."""
        if "back" not in call.sides:
            return True
        # Finding out takes longer than drawing them once, so a pose, soon gone, is not asked.
        if call.has_windows or frame.scene.section or call.mesh.is_a_pose:
            return False
        known = self._about(call.mesh)
        if is_in_front:
            return known.is_solid
        is_large = len(call.mesh.mesh.triangles) >= INDOORS_FROM
        if not (is_large and _near_plane_cuts_nothing(frame, view) and known.is_solid):
            return False
        eye = np.linalg.solve(call.world_from_object, [*view.eye, 1])[:3] + call.mesh.origin
        return not _holds(known, eye)

    def could_use_clusters(self, call: DrawCall) -> bool:
        return call.submesh.size >= CLUSTERS_FROM and not self._about(call.mesh).is_solid

    def _about(self, mesh: PreparedMesh) -> _MeshFacts:
        if (known := self._known.get(mesh)) is None:
            known = self._known[mesh] = _MeshFacts(mesh)
        return known

    def _sieve(self, frame: ResolvedFrame, call: DrawCall, pass_: Pass) -> Sieve | None:
        """Return what picks out the triangles that may show, if that is worth the work."""
        count, output = len(call.mesh.mesh.triangles), pass_.output
        if not self.sifts or output in ("probe", "visibility"):  # which count primitives
            return None
        if pass_.view.logarithmic:  # the sieves know only ordinary depths
            return None
        # Flat shading may add a vertex for each triangle.
        if count + len(call.mesh.mesh.positions) > CAPACITY:
            return None
        known = self._about(call.mesh)
        layout = "flat" if call.shaders.shading == "flat" else "smooth"
        is_opaque = output in ("opaque", "data") and not call.translucent
        hides_itself = is_opaque and "back" in call.sides and not frame.scene.section
        if hides_itself and call.submesh.size >= CLUSTERS_FROM:
            known.times_drawn[call.submesh] += 1
            if known.times_drawn[call.submesh] > 2:  # often enough to repay making clusters
                if (call.submesh, layout) not in known.sieves:
                    known.sieves[call.submesh, layout] = ClusterSieve(frame.gpu, call, layout)
                return known.sieves[call.submesh, layout]
        # For a few of a mesh's triangles, sifting them all is no gain.
        if count < SIEVE_FROM or call.submesh not in call.mesh.submeshes:
            return None
        if (None, layout) not in known.sieves:
            positions = call.mesh.vertex_positions(layout)
            triangles = call.mesh.indices("triangles", layout)
            known.sieves[None, layout] = Sieve(frame.gpu, positions, triangles)
        return known.sieves[None, layout]
