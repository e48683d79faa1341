import numpy as np
import paper
import pytest

import renderer as r


@pytest.mark.parametrize("size", [(120, 60), (40, 120)])
@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_a_model_is_framed_whole_and_large(offscreen, size, projection):
    obj = r.Object(paper.ball(12, 24)[0], scale=40, translate=(1000, -500, 30))
    rows, columns = np.nonzero(
        offscreen.render(r.Scene(obj, size=size, camera=r.Camera(projection=projection)), "id").id
    )
    for pixels, side in ((columns, size[0]), (rows, size[1])):
        assert pixels.min() > 0 and pixels.max() < side - 1 and np.ptp(pixels) > 0.8 * min(size)


@pytest.mark.parametrize("eye", [(0, 5, 0), (0, -5, 0)])
def test_looking_straight_up_or_down(offscreen, eye):
    floor = r.Object(paper.square(), rotate=(90, 0, 0))
    frame = offscreen.render(r.Scene(floor, size=(32, 32), camera=r.Camera(eye=eye)), "depth")
    assert frame.depth[16, 16] == pytest.approx(5)


def test_z_up_stands_a_model_upright(offscreen):
    scene = r.Scene(r.Object(paper.square(), up="z"), size=(32, 32))
    assert offscreen.render(scene, "normal").normal[16, 16] == pytest.approx((0, 1, 0), abs=1e-6)
