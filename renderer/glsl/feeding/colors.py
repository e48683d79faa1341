"""Feeding the factors of each term, so that their product is the light's colour times the
material's, once.
"""

from collections.abc import Collection, Mapping

from renderer.glsl.flow.terms import Term, Terms
from renderer.glsl.inputs import Feed, constant, notes_among
from renderer.glsl.words import words_of

# What each kind of term needs: one of the light's, and one of the material's.
_NEEDS = {
    "diffuse": ("light_color", "diffuse"),
    "specular": ("light_color", "specular"),
    "ambient": ("ambient_light", "material_ambient"),
}
_OF_THE_LIGHT = ("light_color", "ambient_light")
_OF_THE_MATERIAL = ("diffuse", "specular", "material_ambient", "emissive")
_PRODUCTS = {
    "diffuse": "light_diffuse_product",
    "specular": "light_specular_product",
    "ambient": "light_ambient_product",
}
COLORS = (*_OF_THE_LIGHT, *_OF_THE_MATERIAL, *_PRODUCTS.values(), "light_intensity")
_BRIGHT = ("light_color", *_PRODUCTS.values())  # these have the intensity in them


class Colors:
    """`types` has the uniforms that are still to be fed, and `known` the feeds of the others.

    `of_lamps` are those that lie in a lamp's struct, or in an array beside it.
    """

    def __init__(
        self,
        terms: Terms,
        types: Mapping[str, str],
        named: Mapping[str, Feed],
        known: Mapping[str, Feed],
        of_lamps: Collection[str],
    ) -> None:
        self._types, self._named, self._known, self._of_lamps = types, named, known, of_lamps
        self._all = terms
        self._terms = {name: [it for it in terms if name in it.factors] for name in types}
        self.feeds: dict[str, Feed] = {}
        factors = [name for name in types if self._terms[name]]
        numbers = [name for name in factors if types[name] in ("float", "vec3", "vec4")]
        # Names have the first say, colours go before scalars, and shared factors before the rest.
        numbers.sort(key=lambda name: (types[name] == "float", -len(self._kinds(name))))
        for choose in (self._by_name, self._by_need):
            for name in numbers:
                if name not in self.feeds and (feed := choose(name)):
                    self.feeds[name] = feed
        for name in factors:
            if types[name] == "sampler2D" and (feed := self._picture(name)):
                self.feeds[name] = feed
        self.feeds = {name: self._noted(name, feed) for name, feed in self.feeds.items()}

    def is_the_only_color(self, attribute: str) -> bool:
        """Say whether the diffuse term has vertex colours in place of the material's."""
        self._terms[attribute] = [term for term in self._all if attribute in term.factors]
        is_diffuse = "diffuse" in self._kinds(attribute)
        return is_diffuse and not self._has(
            attribute, ["diffuse", "diffuse_map", _PRODUCTS["diffuse"]]
        )

    def _kinds(self, name: str) -> list[str]:
        return [kind for kind in _NEEDS if any(term.kind == kind for term in self._terms[name])]

    def _main_terms(self, name: str) -> list[Term]:
        return [term for term in self._terms[name] if term.kind == self._kinds(name)[0]]

    def _has(self, name: str, inputs: Collection[str]) -> bool:
        """Say whether something that a factor is multiplied by is already one of some inputs."""
        others = {other for term in self._main_terms(name) for other in term.factors} - {name}
        feeds = (self.feeds.get(other) or self._known.get(other) for other in others)
        return any(feed.input in inputs for feed in feeds if feed)

    def _by_name(self, name: str) -> Feed | None:
        named, kind = self._named.get(name), self._kinds(name)[0]
        if "occlusion" in words_of(name) and self._types[name] == "float":
            return constant(1)
        if not named or named.how == "stand-in":
            return None
        if named.input not in COLORS or named.input in ("emissive", "light_intensity"):
            return None if named.input.startswith(("light_p", "light_d", "camera_")) else named
        is_misread = named.input in _OF_THE_MATERIAL and name in self._of_lamps  # as `light.Kd`
        is_misread |= named.input in ("ambient_light", "material_ambient") and kind != "ambient"
        is_second = self._has(name, [named.input])
        return None if is_misread or is_second else named

    def _by_need(self, name: str) -> Feed:
        kind, is_scalar = self._kinds(name)[0], self._types[name] == "float"
        light, material = _NEEDS[kind]
        lacks_light = not self._has(name, [light, _PRODUCTS[kind]])
        lacks_material = not self._has(name, [material, _PRODUCTS[kind]])
        if kind == "ambient":
            lacks_material &= not self._has(name, ["diffuse"])
        if is_scalar and kind == "diffuse":
            lacks_material = False  # a grey made of Kd would only darken the picture
        others = {it for term in self._main_terms(name) for it in term.factors} - {name}
        has_more = any(self._types.get(it, "") in ("vec3", "vec4") for it in others - {*self.feeds})
        is_shared = (
            name in self._of_lamps or len({"diffuse", "specular"} & {*self._kinds(name)}) > 1
        )
        if lacks_light and lacks_material and not (has_more or is_shared or is_scalar):
            return Feed(_PRODUCTS[kind], "use")
        if lacks_light and not (is_scalar and kind == "specular" and not is_shared):
            return Feed("light_intensity" if is_scalar and kind != "ambient" else light, "use")
        is_the_materials = lacks_material and name not in self._of_lamps
        return Feed(material, "use") if is_the_materials else constant(1)

    def _picture(self, name: str) -> Feed | None:
        named, kind = self._named.get(name), self._kinds(name)[0]
        if named and named.input not in ("picture", "diffuse_map", "specular_map"):
            return None
        input_ = "specular_map" if kind == "specular" else "diffuse_map"
        if named and named.input != "picture":
            return named
        return Feed("white" if self._has(name, [input_]) else input_, "use")

    def _noted(self, name: str, feed: Feed) -> Feed:
        notes = {
            "alone": (feed.input == "material_ambient" and not self._has(name, ["ambient_light"]))
            or (feed.input == "light_intensity" and not self._has(name, _BRIGHT)),
            "or white": feed.input.endswith("_map")
            and self._has(name, [feed.input.removesuffix("_map"), *_PRODUCTS.values()]),
            "alpha": feed.input == "diffuse",
        }
        return feed._replace(notes=notes_among(notes))
