import numpy as np
import paper
import pytest

import renderer as r
from renderer.formats.images.hdr import encode_exr


class Sky:
    """A panorama in a file, and sums over it."""

    def __init__(self, path, radiance_of, height=128):
        v, u = (np.mgrid[:height, : 2 * height] + 0.5) / np.array([height, 2 * height])[
            :, None, None
        ]
        around, down = 2 * np.pi * (u - 0.5), np.pi * v
        self.directions = np.dstack(
            [np.sin(down) * np.sin(around), np.cos(down), -np.sin(down) * np.cos(around)]
        )
        self.areas = np.sin(down) * (np.pi / height) ** 2
        self.radiance = np.broadcast_to(radiance_of(self.directions), self.directions.shape).astype(
            np.float32
        )
        self.path = path
        path.write_bytes(encode_exr(self.radiance))

    def reflected(self, term):
        """A lighting file's term is pi f N.L."""
        return np.einsum("ij,ijk->k", term(self.directions) * self.areas, self.radiance) / np.pi


@pytest.fixture
def sky(tmp_path):
    return lambda radiance_of, **options: Sky(tmp_path / "sky.exr", radiance_of, **options)


@pytest.fixture(scope="session")
def ball():
    """Return a scene of a unit ball that is seen along -Z with parallel rays."""
    mesh = r.load(r.bundled.ASSETS / "models" / "ball.obj").freeze()

    def scene(material, **settings):
        made = paper.head_on(
            r.Object(mesh, material=r.Material(**material)), **{"lights": None} | settings
        )
        made.camera.update(eye=(0, 0, 5), fov=2 * np.degrees(np.arctan(0.2)))
        return made

    return scene
