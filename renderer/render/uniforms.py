"""The values that the built-in shaders read.

gpu/materials.py has the material's, and feeds/ those of other shaders.
"""

from typing import Any

from renderer.render.draw_list import DrawCall
from renderer.render.state import FrameState
from renderer.scene.view import View

Uniforms = dict[str, Any]


def object_uniforms(call: DrawCall, view: View) -> Uniforms:
    clip_from_view, view_from_world = view.clip_from_view, view.view_from_world
    world_from_object = call.world_from_object
    return {
        "renderer_Id": call.number,
        "u_ModelMatrix": world_from_object,
        "u_MvpMatrix": clip_from_view @ view_from_world @ world_from_object,
        "u_NormalMatrix": call.normal_matrix,
    }


def view_uniforms(view: View) -> Uniforms:
    world_from_view, view_from_clip = view.world_from_view, view.view_from_clip
    return {
        "u_ViewMatrix": view.view_from_world,
        "u_ProjectionMatrix": view.clip_from_view,
        "renderer_WorldFromView": world_from_view,
        "renderer_ViewFromClip": view_from_clip,
        "renderer_WorldFromClip": world_from_view @ view_from_clip,
        "renderer_DepthRange": (view.near, view.far, view.perspective),
    }


def scene_uniforms(frame: FrameState) -> Uniforms:
    return {
        "u_Resolution": frame.size,
        "renderer_PointSize": frame.point_size,
        "renderer_Tile": (0, 0),
        "renderer_Jitter": (0, 0),
    }
