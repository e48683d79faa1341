"""Choosing the device that a test draws on: the one that drew its reference, if that is here."""

import functools

from renderer.gpu.choice import Device
from renderer.gpu.user_context import drivers
from renderer.headless.offscreen import Offscreen
from renderer.testing.origins import device_of


class Devices:
    """`chosen` is the device of `--render-device`, which holds for every test."""

    def __init__(self, chosen: Device) -> None:
        self._chosen = chosen
        self._others: dict[Device, Offscreen] = {}

    def device_for(self, driver: str) -> Device:
        """Return the device with this driver, or else with another version of it, or else None."""
        if self._chosen is not None or not driver:
            return self._chosen
        alike = (n for own, n in self._numbers.items() if device_of(own) == device_of(driver))
        return self._numbers.get(driver, next(alike, None))

    def offscreen_for(self, driver: str, usual: Offscreen) -> Offscreen:
        if driver in ("", usual.driver):  # which needs no look at the other devices
            return usual
        device = self.device_for(driver)
        if device in (self._chosen, self._numbers.get(usual.driver)):
            return usual
        if device not in self._others:
            self._others[device] = Offscreen(
                usual.size, usual.samples, device=device, multisampling=usual.multisampling
            )
        return self._others[device]

    def close(self) -> None:
        for offscreen in self._others.values():
            offscreen.close()

    @functools.cached_property
    def _numbers(self) -> dict[str, int]:
        return drivers()
