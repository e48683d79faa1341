"""Putting together what names and the flow of data say: a first feeding, and what else to try."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from renderer.glsl.feeding.cameras import camera_feeds
from renderer.glsl.feeding.colors import Colors
from renderer.glsl.feeding.owners import Owners
from renderer.glsl.feeding.spaces import Layout, Spaces
from renderer.glsl.flow.clues import has_pattern
from renderer.glsl.flow.follow import Flow
from renderer.glsl.flow.graph import Value, reachable
from renderer.glsl.flow.lamps import Geometry
from renderer.glsl.flow.numbers import Numbers, Part
from renderer.glsl.flow.terms import Terms, angles_in, terms_of
from renderer.glsl.inputs import IN_A_SPACE, Feed, Feeds, Uniforms, constant, notes_among
from renderer.glsl.meanings import MATRICES

FAR = 1e6  # for the reach of a light that should not end
_TURNED_ROUND = {"light_direction": "light_axis", "light_axis": "light_direction"}


class Options(NamedTuple):
    feedings: list[Feeds]  # the likeliest first. They differ in their matrices and spaces
    choices: Mapping[str, list[Feed]] = {}  # what else each doubtful uniform might be
    lamps: Mapping[str, str | None] = {}  # the type of light that each takes
    fading: frozenset[str] = frozenset()  # the lamps whose distance matters
    fixed: frozenset[str] = frozenset()  # the uniforms whose meanings are documented or chosen
    modes: Sequence[Feeds] = ()  # the choices that give other lighting, and lose none of its terms
    has_diffuse: bool = True
    has_normals: bool = True  # it takes them from the mesh, and not from a picture alone
    has_pattern: bool = False  # it looks different in another place, and is meant to
    is_measured: bool = False

    @property
    def feeds(self) -> Feeds:
        return self.feedings[0]

    def about_the_light(self) -> "Options":
        """Return those for a shader whose light is the origin, as a solar system's sun is."""
        feedings = [
            {
                name: feed._replace(notes=feed.notes | {"about the light"})
                if feed.input in MATRICES
                else feed
                for name, feed in feeding.items()
            }
            for feeding in self.feedings
        ]
        return self._replace(feedings=feedings, lamps={"the origin": None})


class Measured(NamedTuple):
    feeds: Feeds
    fault: str = ""  # what was seen, if no feeding works


def _direction(sign: int) -> Feed:
    return Feed("light_direction" if sign > 0 else "light_axis", "use")


class Reading:
    """One program's uniforms, read. `supplied` feeds its attributes and unwritten varyings."""

    def __init__(self, flow: Flow, uniforms: Uniforms, supplied: Mapping[str, Feed]) -> None:
        self._flow, self._uniforms, self._supplied = flow, uniforms, supplied
        self._types = {
            name: value.type for name, value in flow.inputs.items() if uniforms.declares(name)
        }
        self._named = uniforms.by_name(self._types)
        self._fixed = {name for name in self._types if uniforms.is_fixed(name, self._types[name])}
        kinds = {name: feed.input for name, feed in supplied.items() if not uniforms.declares(name)}
        hints = {name: feed.input for name, feed in self._named.items()}
        self.geometry = Geometry(flow, kinds, hints)
        self._feeds: Feeds = {}
        self._choices: dict[str, list[Feed]] = {}

    def options(self, is_skybox: bool, can_be_measured: bool) -> Options:
        geometry, flow = self.geometry, self._flow
        starts = {name: feed.space for name, feed in self._supplied.items()}
        spaces = Spaces(geometry, self._named, self._fixed, starts)
        layouts = spaces.layouts(flow.position, geometry.is_lit or self._lacks_a_step(is_skybox))
        for name, feed in camera_feeds(flow.position).items():
            self._give(name, feed)
        self._feed_vectors()
        if not (geometry.is_lit and flow.color and can_be_measured):
            return Options([self._laid_out(layouts[0])])

        terms = terms_of(flow.values, geometry.cosines)
        numbers = Numbers(flow, geometry, terms)
        owners = Owners(flow, geometry, terms, self._uniforms, self._fixed)
        self._feed_numbers(numbers)
        self._feed_pictures(terms)
        self._feed_plain_pictures(terms[flow.color])
        self._feed_colors(terms[flow.color], numbers, owners)
        has_parts = bool(self._feeds) or len(layouts) > 1
        self._feed_the_rest(numbers.switches, owners, has_parts)
        self._share_among_lamps(owners)
        self._leave_own_light_unfed(numbers.switches)
        has_diffuse = any(term.kind == "diffuse" for term in terms[flow.color])
        has_own_light = has_diffuse and not geometry.lamp_of
        # A number whose part is known is the last thing to doubt.
        in_doubt = sorted(self._choices, key=lambda name: name in numbers.parts)
        feedings = [self._laid_out(layout) for layout in layouts]
        choices = {name: self._others_for(name, feedings[0][name]) for name in in_doubt}
        return Options(
            feedings=feedings,
            choices=choices,
            lamps=owners.light_types,
            fading=frozenset(numbers.fading),
            # OpenGL 2 says what its lights are, but not how bright.
            fixed=frozenset(name for name in self._fixed if not name.startswith("gl_")),
            modes=self._modes(choices, numbers),
            has_pattern=has_pattern(flow, geometry, terms),
            has_normals=self._has_normals(),
            has_diffuse=has_diffuse,
            is_measured=has_parts or bool(self._choices) or has_own_light,
        )

    def _lacks_a_step(self, is_skybox: bool) -> bool:
        """An unlit shader's names stand, unless they leave out the view or the projection."""
        matrices = [self._named.get(name) for name, type_ in self._types.items() if type_ == "mat4"]
        inputs = " ".join(feed.input for feed in matrices if feed)
        is_guessed = any(feed and feed.how == "guess" for feed in matrices)
        if "projection" not in inputs:
            return is_guessed
        return "view" not in inputs and "model" in inputs and not is_skybox

    def _modes(self, choices: Mapping[str, list[Feed]], numbers: Numbers) -> list[Feeds]:
        return [
            {name: feed}
            for name, feeds in choices.items()
            for feed in feeds
            if name in self.geometry.points or feed.constant in numbers.modes.get(name, ())
        ]

    def _has_normals(self) -> bool:
        geometry = self.geometry
        lit = reachable(geometry.cosines)
        kinds = {each.kind for value in lit for each in geometry.origins[value]}
        return "texture" not in kinds or not kinds.isdisjoint(["normals", "tangent_frame"])

    def _is_open(self, name: str) -> bool:
        is_bound = name in self._named and self._named[name].how == "bound"
        return name in self._types and not (name in self._fixed or name in self._feeds or is_bound)

    def _give(self, name: str, feed: Feed, *others: Feed) -> None:
        """Where the name says the same, the feed is by name."""
        if self._is_open(name):
            named = self._named.get(name)
            how = named.how if named and named.input == feed.input != "constant" else "use"
            light_type = named.light_type if named else None
            self._feeds[name] = feed._replace(how=how, light_type=light_type)
            self._choices |= {name: list(others)} if others else {}

    # ---- Each kind of input ----

    def _feed_vectors(self) -> None:
        geometry = self.geometry
        for name in geometry.points:
            if name in geometry.lamp_of:
                self._give(name, Feed("light_position", "use"), *self._as_a_direction(name))
            elif self._types.get(name, "").startswith("vec") and name in geometry.others:
                is_target = name in self._named and self._named[name].input == "light_target"
                self._give(name, Feed("light_target" if is_target else "camera_position", "use"))
        for name, meeting in (geometry.directions | geometry.axes).items():
            feed = _direction(meeting.sign)
            turned = feed._replace(input=_TURNED_ROUND[feed.input])
            if name in geometry.axes:
                notes = {"reversed": meeting.sign > 0, "cone": name not in geometry.directions}
                feed = Feed("light_axis", "use", notes=notes_among(notes))
                turned = feed._replace(notes=feed.notes ^ {"reversed"})
            self._give(name, feed, turned)
        for name in geometry.targets:
            self._give(name, Feed("light_target", "use"))
        for name, meeting in geometry.others.items():
            if name not in self._named and self._is_in_a_highlight(name):
                notes = {"reversed": meeting.sign > 0}
                self._give(name, Feed("camera_direction", "use", notes=notes_among(notes)))

    def _as_a_direction(self, point: str) -> list[Feed]:
        """One uniform may be a point in one branch, and a direction in another, as its w says."""
        if meeting := self.geometry.directions.get(point):
            return [_direction(meeting.sign)]
        return [_direction(1)] if self._types.get(point) == "vec4" else []

    def _is_in_a_highlight(self, name: str) -> bool:
        geometry = self.geometry
        highlights = [dot for dot, term in geometry.cosines.items() if term.kind == "specular"]
        return any(
            it.name == name for dot in highlights for side, _ in geometry.sides(dot) for it in side
        )

    def _feed_numbers(self, numbers: Numbers) -> None:
        for name, part in numbers.parts.items():
            # A broader highlight would hide a mistake, by looking more like Lambert's law.
            others = [] if part.input == "shininess" else [constant(1), constant(0)]
            self._give(name, self._number(name, part, numbers), *others)

    def _number(self, name: str, part: Part, numbers: Numbers) -> Feed:
        if part.input == "reach":
            return constant(FAR)
        if part.input == "light_count" and not self.geometry.lamp_of:
            return self._named.get(name) or constant(1)
        is_soft = Part("light_cutoff", part.lamp, part.unit) in numbers.parts.values()
        notes = {part.unit, "soft" if is_soft else ""} - {""}
        input_ = "light_cutoff" if "cutoff" in part.input and not is_soft else part.input
        return Feed(input_, "use", notes=frozenset(notes), lamp=part.lamp, factor=part.factor)

    def _feed_pictures(self, terms: Mapping[Value, Terms]) -> None:
        geometry = self.geometry
        for dot in geometry.cosines:
            for each in (each for side, _ in geometry.sides(dot) for each in side):
                if each.kind == "texture" and self._types.get(each.name) == "sampler2D":
                    self._give(each.name, Feed("normal_map", "use"))
        for value in self._flow.values:
            is_lookup = value.op == "texture" and value.operands[0].type == "sampler2D"
            if is_lookup and angles_in(terms[value.operands[1]]).angles:
                name = value.operands[0].text
                # A shadow map's bias goes by the light's angle too.
                if self._named.get(name) != Feed("white", "stand-in"):
                    self._give(name, Feed("ramp", "use"))

    def _feed_plain_pictures(self, color: Terms) -> None:
        """A picture that is no colour should do as little as it can. For a mask or an offset, that
        is black.
        """
        values = self._flow.values
        masks = [value.operands[2] for value in values if value.op == "mix"]
        places = [value.operands[1] for value in values if value.op == "texture"]
        places += filter(None, [self._flow.position])
        idle_when_black = {each.text for each in reachable(masks + places) if each.op == "input"}
        factors = {name for term in color for name in term.factors}
        for name, type_ in self._types.items():
            is_nameless = self._named.get(name) == Feed("picture", "stand-in")
            if type_ == "sampler2D" and is_nameless and name not in factors:
                shades = ("black", "white") if name in idle_when_black else ("white", "black")
                self._give(name, *(Feed(shade, "use") for shade in shades))

    def _feed_colors(self, terms: Terms, numbers: Numbers, owners: Owners) -> None:
        types = {
            name: type_
            for name, type_ in self._types.items()
            if self._is_open(name) and name not in numbers.switches
        }
        known = {name: feed for name, feed in self._named.items() if name not in types}
        of_lamps = [name for name in types if owners.by_struct(name)]
        colors = Colors(terms, types, self._named, known | self._feeds, of_lamps)
        self._feeds |= colors.feeds
        # Only here is it known whether the ambient light is used too, since a struct comes whole.
        self._feeds |= {name: feed for name, feed in known.items() if "alone" in feed.notes}
        for name, feed in self._supplied.items():
            if feed.input == "colors" and name != "a_Color" and colors.is_the_only_color(name):
                self._feeds[name] = feed._replace(space="world", notes=frozenset(["or Kd"]))

    def _feed_the_rest(
        self, switches: Mapping[str, list[float]], owners: Owners, has_parts: bool
    ) -> None:
        """Nothing says what these should be, so they are left to the measuring."""
        for name, type_ in self._types.items():
            named = self._named.get(name)
            is_named = named and named.how != "stand-in" and named.input != "light_type"
            if name in switches and not is_named:
                settings = list(map(constant, switches[name]))
                is_for_each_light = owners.by_struct(name) or self._uniforms.is_array(name)
                if is_for_each_light and switches[name] == [1, 0]:
                    settings[0] = Feed("light_enabled", "use")
                self._give(name, *settings)
            elif type_ == "mat4" and not is_named and self._moves_only_positions(name):
                self._give(name, Feed("shadow_matrix", "use"))
            elif not is_named and has_parts and "sampler" not in type_ and "mat" not in type_:
                first = named.constant if named else 0
                self._give(name, *map(constant, dict.fromkeys([first, 1, 0, FAR])))

    def _leave_own_light_unfed(self, switches: Collection[str]) -> None:
        """Whatever number places a light is the user's to choose, so a warning must ask for it."""
        geometry = self.geometry
        cosines = [dot for dot, term in geometry.cosines.items() if term.kind == "diffuse"]
        ways = [way for dot in cosines for way in dot.operands if not geometry.is_a_normal(way)]
        placing = reachable(filter(None, [self._flow.position]))
        of_the_light = {each.text for each in {*reachable(ways)} - {*placing} if each.op == "input"}
        for name, feed in self._feeds.items() if not geometry.lamp_of else ():
            if name in of_the_light and name not in switches and feed.input == "constant":
                self._feeds[name] = feed._replace(how="stand-in")
                self._choices.pop(name, None)

    def _moves_only_positions(self, matrix: str) -> bool:
        """As one does that takes them to a shadow map. Any that is needed gets a place later."""
        every = (each for origins in self.geometry.origins.values() for each in origins)
        moved = {each.kind for each in every if any(step.matrix == matrix for step in each.steps)}
        return moved == {"positions"}

    def _share_among_lamps(self, owners: Owners) -> None:
        geometry = self.geometry
        named = {name: it for name, it in self._named.items() if it.input.startswith("light_")}
        # OpenGL 2's position may be a point or a direction, and most shaders allow for only one.
        for name, feed in named.items():
            is_point, is_direction = name in geometry.points, name in geometry.directions
            if "homogeneous" in feed.notes and is_point != is_direction:
                input_ = "light_position" if is_point else "light_direction"
                named[name] = feed._replace(input=input_, notes=frozenset())
        feeds = named | self._feeds
        in_order = sorted(feeds, key=self._uniforms.order_of)
        self._feeds = {name: owners.with_lamp(name, feeds[name]) for name in in_order}
        for name, others in self._choices.items():
            self._choices[name] = [owners.with_lamp(name, feed) for feed in others]

    # ---- Spaces ----

    def _others_for(self, name: str, first: Feed) -> list[Feed]:
        others = [other._replace(components=first.components) for other in self._choices[name]]
        return [
            other._replace(space=first.space) if other.is_in_a_space else other for other in others
        ]

    def _laid_out(self, layout: Layout) -> Feeds:
        feeds = self._feeds | layout.matrices
        matrices = {feed.input for feed in (self._named | feeds).values()}
        stays_in_the_world = "model" in matrices and "model_view" not in matrices
        for name, feed in (self._named | feeds).items():
            if name in self._fixed or "has its space" in feed.notes:
                continue
            if IN_A_SPACE.fullmatch(feed.input):
                space = layout.spaces.get(name, feed.space)
                is_moved = space != feed.space and feed.how in ("name", "guess")
                feeds[name] = feed._replace(space=space, how="use" if is_moved else feed.how)
            elif feed.input == "view_normal_matrix" and feed.how == "name" and stays_in_the_world:
                feeds[name] = layout.matrices.get(name) or feed._replace(input="normal_matrix")
        for name, components in self._flow.components.items():
            if name in feeds:
                feeds[name] = feeds[name]._replace(components=components)
        return feeds
