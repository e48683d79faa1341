"""Leaving out the triangles that cannot be seen."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakKeyDictionary, proxy

from numpy.typing import NDArray
from xxhash import xxh3_128_intdigest

from renderer.geometry.solids import is_solid
from renderer.gpu.device import Gpu
from renderer.render.draw_list import DrawCall
from renderer.render.speedups.clusters import ClusterSieve
from renderer.render.speedups.sieve import CAPACITY, Sieve
from renderer.render.state import FrameState, Pass
from renderer.scene.prepared import PreparedMesh, Submesh

SIEVE_FROM = 600_000  # triangles in a mesh
CLUSTERS_FROM = 200_000  # triangles with one material, in a mesh that is not solid


class _Known:
    """What has been worked out about one mesh."""

    def __init__(self, mesh: PreparedMesh) -> None:
        self._mesh: PreparedMesh = proxy(mesh)  # or it could never be freed
        self.sieves: dict[tuple[Submesh | None, str], Sieve] = {}
        self.times_drawn: Counter[Submesh] = Counter()

    @cached_property
    def is_solid(self) -> bool:
        given, prepared = self._mesh.given, self._mesh.mesh
        if "normals" not in given:  # then no triangle was turned over, and these need less welding
            return _is_solid(given["positions"], given["triangles"])
        return _is_solid(prepared.positions, prepared.triangles)


def _is_solid(positions: NDArray[Any], triangles: NDArray[Any]) -> bool:
    """A suite of tests loads the same model again and again, so the answer is kept by the arrays'
    contents.
    """
    answer = _answer_for(
        xxh3_128_intdigest(positions.data), xxh3_128_intdigest(triangles.data), positions.dtype
    )
    answer[:] = answer or [is_solid(positions, triangles)]
    return answer[0]


@lru_cache(256)
def _answer_for(*digests: object) -> list[bool]:
    return []


class Culler:
    def __init__(self, gpu: Gpu) -> None:
        # Other drivers set triangles up faster than a shader can sift them.
        self.sifts = "llvmpipe" in gpu.name
        self._tells_hidden = self.sifts and "GL_ARB_ES3_1_compatibility" in gpu.ctx.extensions
        self._known: WeakKeyDictionary[PreparedMesh, _Known] = WeakKeyDictionary()

    def visible(
        self, frame: FrameState, calls: Iterable[DrawCall], pass_: Pass
    ) -> Iterator[DrawCall]:
        view, sifted = pass_.view, None
        all_in_front = view.depth_span(frame.bounds)[0] > view.near
        # See lib/filtering.glsl.
        shades_hidden = self._tells_hidden and frame.gpu.ctx.fbo.samples > 1
        for call in calls:
            # Hidden triangles can be left out only if we know where they go, and that what is in
            # front is opaque.
            traits = frame.gpu.programs.version_of(call.shaders).traits
            sieve = None
            if shades_hidden and traits.only_reflects:
                call = call._replace(features=(*call.features, ("RENDERER_SHADES_HIDDEN", True)))
            if traits.only_reflects and call.submesh.kind == "triangles":
                outside = all_in_front or view.depth_span(call.bounds)[0] > view.near
                # From outside, a closed opaque mesh hides its own back faces.
                # Finding that out takes longer than drawing them once, so a pose, which is soon
                # gone, is not asked.
                may_be_solid = outside and not (
                    call.has_windows or call.mesh.is_a_pose or frame.scene.section
                )
                if "back" not in call.sides or (may_be_solid and self._about(call.mesh).is_solid):
                    call = call._replace(
                        sides=("front",), features=(*call.features, ("HAS_BACK_FACES", False))
                    )
                sieve = self._sieve(frame, call, pass_)
            if sieve:
                if (question := (sieve, id(call.world_from_object), call.sides)) != sifted:
                    sieve.sift(call, pass_)  # or it is the mesh's next material
                sifted = question
                yield from sieve.calls(call, view)
            else:
                yield call

    def _about(self, mesh: PreparedMesh) -> _Known:
        if (known := self._known.get(mesh)) is None:
            known = self._known[mesh] = _Known(mesh)
        return known

    def _sieve(self, frame: FrameState, call: DrawCall, pass_: Pass) -> Sieve | None:
        """Return what picks out the triangles that may show, if that is worth the work."""
        count, output = len(call.mesh.mesh.triangles), pass_.output
        if not self.sifts or output == "probe":  # the probe counts primitives
            return None
        if pass_.view.logarithmic:  # the sieves know only ordinary depths
            return None
        # Flat shading may add a vertex for each triangle.
        if count + len(call.mesh.mesh.positions) > CAPACITY:
            return None
        known, layout = (
            self._about(call.mesh),
            "flat" if call.shaders.shading == "flat" else "smooth",
        )
        hides_itself = (
            not call.translucent and output in ("opaque", "data") and "back" in call.sides
        )
        if hides_itself and not frame.scene.section and call.submesh.size >= CLUSTERS_FROM:
            known.times_drawn[call.submesh] += 1
            if known.times_drawn[call.submesh] > 2:  # often enough to repay making clusters
                if (call.submesh, layout) not in known.sieves:
                    known.sieves[call.submesh, layout] = ClusterSieve(frame.gpu, call, layout)
                return known.sieves[call.submesh, layout]
        if count < SIEVE_FROM:
            return None
        # A few of its triangles, for which sifting them all is no gain.
        if call.submesh not in call.mesh.submeshes:
            return None
        if (None, layout) not in known.sieves:
            positions = call.mesh.vertex_positions(layout)
            known.sieves[None, layout] = Sieve(
                frame.gpu, positions, call.mesh.indices("triangles", layout)
            )
        return known.sieves[None, layout]
