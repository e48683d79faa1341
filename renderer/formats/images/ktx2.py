"""KTX2 pictures that are compressed by Basis Universal, as glTF's web pipelines write them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

KTX_SIGNATURE = b"\xabKTX"


def decode_ktx2(data: bytes, check_size: Callable[[int, int], None]) -> NDArray[np.uint8]:
    """Return the largest level as RGBA."""
    try:
        import opengl_basisu as basisu
    except ImportError:
        raise ValueError("KTX2 needs a decoder: `pip install --pre opengl-basisu`") from None

    texture = basisu.open(data)
    check_size(texture.width, texture.height)
    return np.asarray(texture.transcode(basisu.Target.RGBA8).data)
