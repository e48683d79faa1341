"""Which values of a glTF file are not of the kind that the specification requires.

This is asked only after reading has failed, to tell the user where.
"""

import json
from collections.abc import Callable, Iterator
from typing import Any

Test = Callable[[object], bool]


def _is_number(value: object) -> bool:
    # float32 goes no further.
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e38


def _is_index(value: object) -> bool:
    return type(value) is int and 0 <= value < 1 << 53


def _is_object(value: object) -> bool:
    return type(value) is dict


def _list_of(test: Test, *lengths: int) -> Test:
    return lambda value: (
        type(value) is list and all(map(test, value)) and (not lengths or len(value) in lengths)
    )


# What is expected, its test, and the keys that it is expected under. A key with a slash has that
# meaning only inside the one before it.
_KINDS: list[tuple[str, Test, str]] = [
    (
        "a list of objects",
        _list_of(_is_object),
        "accessors animations bufferViews buffers cameras channels images lights materials meshes "
        "nodes primitives samplers scenes skins targets textures",
    ),
    (
        "an object",
        _is_object,
        "asset attributes extensions orthographic pbrMetallicRoughness perspective sparse spot "
        "values sparse/indices channels/target baseColorTexture emissiveTexture "
        "metallicRoughnessTexture normalTexture occlusionTexture",
    ),
    (
        "a whole number of 0 or more",
        _is_index,
        "buffer bufferView byteLength byteOffset byteStride camera componentType count index "
        "indices input inverseBindMatrices light material mesh node output primitives/mode "
        "sampler scene skin source texCoord wrapS wrapT",
    ),
    ("a list of whole numbers", _list_of(_is_index), "children joints scenes/nodes"),
    (
        "a number",
        _is_number,
        "alphaCutoff glossinessFactor innerConeAngle intensity ior metallicFactor outerConeAngle "
        "roughnessFactor strength yfov ymag zfar znear KHR_texture_transform/rotation",
    ),
    ("a list of numbers", _list_of(_is_number), "weights"),
    ("2 numbers", _list_of(_is_number, 2), "offset KHR_texture_transform/scale"),
    ("3 numbers", _list_of(_is_number, 3), "color emissiveFactor translation nodes/scale"),
    ("4 numbers", _list_of(_is_number, 4), "baseColorFactor diffuseFactor nodes/rotation"),
    ("16 numbers", _list_of(_is_number, 16), "matrix"),
    ("a text", lambda value: type(value) is str, "alphaMode interpolation path type uri"),
    (
        "a list of texts",
        _list_of(lambda value: type(value) is str),
        "extensionsRequired extensionsUsed",
    ),
]
_EXPECTED = {key: (words, test) for words, test, keys in _KINDS for key in keys.split()}
_EXTENSION = "an object", _is_object
_DEEPEST = 12  # glTF nests less deeply than this


def misfits(root: Any) -> Iterator[str]:
    """Yield sentences such as 'nodes[2].scale should be 3 numbers, not "big"'."""
    if _is_object(root):
        yield from _within(root, "", "", 0)
    else:
        yield f"its JSON should be an object, not {_quoted(root)}"


def _within(owner: dict[str, Any], owner_key: str, prefix: str, depth: int) -> Iterator[str]:
    for key, value in owner.items():
        if key == "extras" or depth > _DEEPEST:
            continue
        expected = _EXPECTED.get(f"{owner_key}/{key}") or _EXPECTED.get(key)
        if owner_key == "extensions":
            expected = _EXTENSION
        if expected and not expected[1](value):
            yield f"{prefix}{key} should be {expected[0]}, not {_quoted(value)}"
        elif _is_object(value):
            yield from _within(value, key, f"{prefix}{key}.", depth + 1)
        elif type(value) is list:
            for number, item in enumerate(value):
                if _is_object(item):
                    yield from _within(item, key, f"{prefix}{key}[{number}].", depth + 1)


def _quoted(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 40 else f"{text[:37]}..."
