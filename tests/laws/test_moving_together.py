"""Moving the objects, the lights and the camera together, rigidly, changes nothing."""

import numpy as np
import paper
from random_scenes import TRACED, differing, generator, pairs, random_scene


def moved(scene, turn, shift):
    matrix = np.column_stack([turn, shift])
    camera = scene.camera
    for obj in scene.objects:
        obj.matrix = matrix
    for light in scene.lights:
        if "position" in light.declared:
            light.position = turn @ light.position + shift
        if "direction" in light.declared:
            light.direction = turn @ light.direction
    camera.update(eye=turn @ camera.eye + shift, target=turn @ camera.target + shift)
    camera.up = turn @ camera.up
    if scene.section:
        normal = turn @ scene.section[:3]
        scene.section = *normal, scene.section[3] + normal @ shift
    return scene


@pairs("rigid motion")
def test_rigid_motion(offscreen, pair):
    rng = generator(pair)
    scene = random_scene(pair)
    scene.samples = 128 if "path" in pair else scene.samples
    expected = offscreen.render(scene).image

    # The environment and the ground have an up, and the environment can be turned along.
    has_up = scene.environment or scene.ground
    angles = rng.uniform(0, 360, 3) * ((0, 1, 0) if has_up else 1)
    scene.environment_rotate += angles[1]
    found = offscreen.render(moved(scene, paper.rotation(angles), rng.uniform(-5, 5, 3))).image

    # Shadow maps, the radius of occlusion and the depths that post-processing reads are fitted to
    # a bounding box, which turning changes; and random directions are drawn about the world's axes.
    is_fitted = {"shadows", "ground", "occlusion", "post", "glass", *TRACED}.intersection(pair)
    assert differing(found, expected, 12 if is_fitted else 2) < (0.02 if is_fitted else 0.005)
    assert np.abs(found.astype(int) - expected).mean() < (0.7 if is_fitted else 0.1)
