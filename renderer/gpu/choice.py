"""How a user names the device to draw on."""

from typing import Any, Literal

Device = int | Literal["software"] | None


def device(text: str) -> Device:
    return "software" if text == "software" else int(text)


DEVICE_OPTION: dict[str, Any] = {
    "type": device,
    "metavar": "N|software",
    "help": "a number from `renderer doctor`, or `software` to draw as a machine with no GPU does",
}
