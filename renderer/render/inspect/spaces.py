"""One point of a surface on its way to the screen, and the matrices that carry it."""

from dataclasses import dataclass

import numpy as np

from renderer.render.draw_list import Instance
from renderer.render.resolved import ResolvedFrame
from renderer.scene.placement import Array, normal_matrix, translation


@dataclass(frozen=True)
class Spaces:
    """One point in each space, and the matrices between them, which act on column vectors.

    Attributes:
        object: The point as the mesh has it.
        model_matrix: World from object.
        world: The point in the world.
        view_matrix: View from world.
        view: The point as seen from the eye.
        projection_matrix: Clip from view.
        clip: Its x, y, z and w.
        ndc: Normalised device coordinates: `clip`, divided by its w.
        screen: Pixels from the top left, and the depth from 0 to 1.
        normal_matrix: The inverse transpose of the model matrix's upper left 3 x 3.
    """

    object: Array
    model_matrix: Array
    world: Array
    view_matrix: Array
    view: Array
    projection_matrix: Array
    clip: Array
    ndc: Array
    screen: Array
    normal_matrix: Array


def spaces_of(frame: ResolvedFrame, instance: Instance, world: Array) -> Spaces:
    # A scene that is far out is drawn as measured from `frame.origin`; these are the user's own
    # coordinates.
    model_matrix = translation(frame.origin) @ instance.world_from_object
    view_matrix = frame.view.view_from_world @ translation(-frame.origin)
    projection_matrix = frame.view.clip_from_view

    # A scale of 0 has no inverse.
    in_object = np.linalg.pinv(model_matrix[:3, :3]) @ (world - model_matrix[:3, 3])
    view = view_matrix @ (*world, 1)
    clip = projection_matrix @ view
    ndc = clip[:3] / clip[3]
    screen = (ndc * (1, -1, 1) + 1) / 2 * (*frame.size, 1)
    return Spaces(
        object=in_object,
        model_matrix=model_matrix,
        world=world,
        view_matrix=view_matrix,
        view=view[:3],
        projection_matrix=projection_matrix,
        clip=clip,
        ndc=ndc,
        screen=screen,
        normal_matrix=_inverse_transpose(model_matrix),
    )


def _inverse_transpose(matrix: Array) -> Array:
    """An object that a scale of 0 has flattened has none, so it gets what its shaders get."""
    try:
        return np.asarray(np.linalg.inv(matrix[:3, :3]).T, float)
    except np.linalg.LinAlgError:
        return normal_matrix(matrix)
