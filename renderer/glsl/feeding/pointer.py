"""How a shader wants the mouse: in pixels or from 0 to 1, and which way up."""

from renderer.glsl.flow.follow import Flow
from renderer.glsl.flow.graph import Value, inputs_in
from renderer.glsl.inputs import Feeds, notes_among


def pointer_feeds(flow: Flow, named: Feeds) -> Feeds:
    feeds = {}
    for name, feed in named.items():
        if feed.input == "mouse" and feed.how != "name" and name in flow.inputs:
            mouse = flow.inputs[name]
            notes = {
                "from the top": any(_turns_over(value, mouse) for value in flow.values),
                "shares": not any(_takes_pixels(value, mouse, named) for value in flow.values),
            }
            feeds[name] = feed._replace(notes=notes_among(notes))
    return feeds


def _whole(value: Value) -> Value:
    return value.operands[0] if value.op == "swizzle" else value


def _turns_over(value: Value, mouse: Value) -> bool:
    """As in `resolution.y - mouse.y`."""
    is_of_heights = value.op == "-" and all(each.text == "y" for each in value.operands)
    return is_of_heights and _whole(value.operands[1]) is mouse


def _takes_pixels(value: Value, mouse: Value, named: Feeds) -> bool:
    """It is divided by a size, or taken from the picture's size or a fragment's place."""
    if value.op == "/":
        above, below = map(inputs_in, value.operands)
        return mouse in above and len(above) <= 2 and bool(below) and mouse not in below
    sides = [_whole(each) for each in value.operands] if value.op in ("-", "distance") else []
    sizes = ["gl_FragCoord", *(name for name in named if named[name].input == "resolution")]
    return mouse in sides and any(each.text in sizes for each in sides)
