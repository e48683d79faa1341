"""The values that shaders can ask for. glsl/conventions.py has their other names, and gpu/materials.py the rest."""

import math
from typing import Any

import numpy as np

from renderer.render.draw_list import DrawCall
from renderer.render.state import FrameState
from renderer.scene.lights import DirectionalLight
from renderer.scene.view import View

Uniforms = dict[str, Any]

_DARK = DirectionalLight(intensity=0)
_SUN_DISTANCE = 1000  # radii; stands in for a directional light where a shader wants a position


def object_uniforms(call: DrawCall, view: View) -> Uniforms:
    clip_from_view, view_from_world = view.clip_from_view, view.view_from_world
    world_from_object = call.world_from_object
    return {
        "renderer_Id": call.number,
        "u_ModelMatrix": world_from_object,
        "u_MvpMatrix": clip_from_view @ view_from_world @ world_from_object,
        "u_NormalMatrix": call.normal_matrix,
        "modelViewMatrix": view_from_world @ world_from_object,
        "normalMatrix": view_from_world[:3, :3] @ call.normal_matrix,
    }


def view_uniforms(view: View) -> Uniforms:
    world_from_view, view_from_clip = view.world_from_view, np.linalg.inv(view.clip_from_view)
    return {
        "u_ViewMatrix": view.view_from_world,
        "u_ProjectionMatrix": view.clip_from_view,
        "u_normalMatrix": view.view_from_world[:3, :3],
        "renderer_WorldFromView": world_from_view,
        "renderer_ViewFromClip": view_from_clip,
        "renderer_WorldFromClip": world_from_view @ view_from_clip,
        "renderer_DepthRange": (view.near, view.far, view.perspective),
    }


def scene_uniforms(frame: FrameState) -> Uniforms:
    has_users_shaders = any(shaders.files for shaders in frame.draw_list.shaders)
    return (_first_light(frame) if has_users_shaders else {}) | {
        "u_CameraPosition": tuple(frame.view.eye.tolist()),
        "u_Time": frame.scene.time,
        "u_Resolution": frame.size,
        "u_AmbientLight": frame.scene.ambient,
        "renderer_PointSize": frame.point_size,
        "renderer_Tile": (0, 0),
        "renderer_Jitter": (0, 0),
    }


def _first_light(frame: FrameState) -> Uniforms:
    """Return one light, for a user's shader that knows of no more. The stock shaders read them all from a block."""
    center, far_away = frame.bounds.center, _SUN_DISTANCE * frame.bounds.radius
    light, position, direction = frame.lights[0] if frame.lights else (_DARK, center, np.array([0, -1.0, 0]))
    if isinstance(light, DirectionalLight):
        position = center - far_away * direction
    return {
        "u_LightPosition": tuple(position),
        "u_LightDirection": tuple((position - center) / (math.dist(position, center) or 1)),
        "u_LightColor": tuple(channel * light.intensity for channel in light.color),
    }
