"""Reading a shader as its compiler would: includes are followed, false branches dropped and macros
expanded.

That is done to the user's lines alone, so their macros never reach ours. The built-in files keep
their directives for the driver.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from renderer.bundled import SHADERS
from renderer.errors import ShaderError
from renderer.glsl.hosts import Host, Hosts, known_hosts
from renderer.glsl.macros import WORD, MacroError, expand, holds, reachable
from renderer.glsl.marked_stages import lines_of_stage
from renderer.glsl.source import Line, Reader, first_comment, is_stock, shown, split_lines
from renderer.scene.shaders import SCREENS, STAGES, Shaders, macro_text

MAX_LINES = 200_000  # of one stage, with its includes
MAX_DEPTH = 200  # of includes within includes, as in GCC
FEATURES = SHADERS / "lib" / "features.glsl"
# Starts a line that holds the watched expression, so that it is translated with the rest.
WATCHED = "#pragma watched "

_READ_BY_LIBRARY = ("WRAP_AROUND", "KEEPS_ENERGY", "USES_EXTENSIONS", "SECOND_HIGHLIGHT")
# Drivers and browsers define these, and shaders test for them.
_DRIVER_MACROS = (
    "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers "
    "GL_FRAGMENT_PRECISION_HIGH GL_core_profile"
)


@dataclass
class _Branch:
    line: Line  # its #if
    live: bool
    taken: bool  # this branch, an earlier one, or none because all are inside a false one
    after_else: bool = False


class Preprocessor:
    """Reads the files of one stage.

    `features` are the pass's values for lib/features.glsl, and its switches.
    """

    def __init__(
        self, reader: Reader, stage: str, shaders: Shaders, features: Mapping[str, object]
    ) -> None:
        self._reader = reader
        self._stage = stage
        self._features = features
        self._watch = shaders.watch
        self._has_mesh = shaders.shading not in SCREENS
        self._given = dict(shaders.defines)
        self._own = {name: f"{name} {value}" for name, value in shaders.defines}
        self._own["__VERSION__"] = "__VERSION__ 110"
        # These are only tested, never expanded: the driver does that, or they may be some
        # variable's name.
        name = STAGES[stage].name.upper()
        tested = (
            f"{name}_SHADER",
            name,
            *_DRIVER_MACROS.split(),
            *reader.driver.extensions,
        )
        self._tested = {macro: f"{macro} 1" for macro in tested}
        self._of_pass = {name for name in features if name.startswith("RENDERER_")}
        self._of_pass.add("RENDERER_FRAGMENT")
        self._tested |= {
            name: _definition(name, features[name]) for name in self._of_pass if features.get(name)
        }
        self.hosts = Hosts()  # which are looked for only when a file of the user's is read
        self._met: set[Host] = set()
        self.included: set[Path] = set()
        self.depends_on_pass = False
        self.names_tested: set[str] = set()
        self.names_defined: set[str] = set()
        self._out: list[Line] = []
        self._waiting: list[Line] = []  # a macro's arguments may run over several lines
        self._chain: list[Path] = []

    def read(self, path: Path) -> list[Line]:
        """Return a file with its includes. A file that this stage already has is not read again."""
        self._out = [
            Line(f"#define {name}")
            for name in _READ_BY_LIBRARY
            if name in self._given and not self.included
        ]
        self._read(path)
        return self._out

    def predefine(self, macros: Mapping[str, str]) -> None:
        """What -D has given stays."""
        for name in macros.keys() - self._given.keys():
            self._own[name] = f"{name} {macros[name]}"

    def expanded(self, line: Line) -> Line:
        """Return a line as if it followed all that has been read."""
        try:
            return line._replace(code=expand(line.code, self._own))
        except MacroError as error:
            raise line.error(str(error)) from None

    def _read(self, path: Path) -> None:
        self.included.add(path)
        self._chain.append(path)
        if is_stock(path):
            self._read_stock(path)
        else:
            self._meet_hosts(path)
            self._read_users(lines_of_stage(self._reader.lines(path), self._stage))
        self._chain.pop()

    def _read_stock(self, path: Path) -> None:
        for line in self._reader.lines(path):
            directive, argument = line.directive
            if directive == "include":
                self._include(line)
            elif directive == "version":
                self._version(line)
            else:
                self._out.append(line)
                self._mark_if_watched(line)
            if directive == "define":
                name, _, value = argument.partition(" ")
                self._tested[name] = _definition(name, self._features.get(name, value))
                if path == FEATURES:
                    self._of_pass.add(name)

    def _meet_hosts(self, path: Path) -> None:
        self.hosts.known = self.hosts.known or known_hosts(path, self._reader)
        self.hosts.look_at_file(self._reader.lines(path), first_comment(self._reader.text(path)))
        for host in set(self.hosts.in_use) - self._met:
            macros = [*host.macros, *(host.mesh_macros if self._has_mesh else ())]
            self._tested |= {macro: f"{macro} 1" for macro in macros}
            self._met.add(host)

    def _read_users(self, lines: list[Line]) -> None:
        branches: list[_Branch] = []
        for line in lines:
            directive, argument = line.directive
            try:
                if directive in ("if", "ifdef", "ifndef", "elif", "else", "endif"):
                    self._branch(line, branches)
                elif branches and not branches[-1].live:
                    continue
                elif directive:
                    self._flush()
                    self._obey(line, directive, argument)
                elif line.code.strip() != "#":
                    self._add(line)
                    self._mark_if_watched(line)
            except MacroError as error:
                raise (self._waiting or [line])[0].error(str(error)) from None
            if len(self._out) > MAX_LINES:
                raise line.error(f"the shader and its includes pass the limit of {MAX_LINES} lines")
        if branches:
            raise branches[-1].line.error("this has no #endif")
        if self._waiting:
            raise self._waiting[0].error("this bracket is never closed")

    def _mark_if_watched(self, line: Line) -> None:
        watch = self._watch
        if watch and line.number == watch.line and line.path and watch.is_in(line.path):
            self._out.append(line._replace(code=WATCHED + expand(watch.expression, self._own)))

    def _branch(self, line: Line, branches: list[_Branch]) -> None:
        directive = line.directive[0]
        if directive.startswith("if"):
            is_skipped = bool(branches) and not branches[-1].live
            branches.append(_Branch(line, live=False, taken=is_skipped))
        elif not branches or (branches[-1].after_else and directive != "endif"):
            raise line.error(f"#{directive} has no #if before it")
        if directive == "endif":
            branches.pop()
            return
        branch = branches[-1]
        branch.live = not branch.taken and (directive == "else" or self._holds(line))
        branch.taken |= branch.live
        branch.after_else = directive == "else"

    def _holds(self, line: Line) -> bool:
        directive, condition = line.directive
        if directive in ("ifdef", "ifndef"):
            macro = re.split(r"\W", condition, flags=re.ASCII)[0]
            condition = f"defined {macro}" if directive == "ifdef" else f"!defined {macro}"
        names = set(WORD.findall(" ".join([condition, *reachable(condition, self._own)])))
        self.names_tested |= names
        self.depends_on_pass |= any(
            name in self._of_pass or name.startswith("RENDERER_") for name in names
        )
        tested = {name: self._tested[name] for name in names if name in self._tested}
        return holds(condition, tested | self._own | _place(line))

    def _obey(self, line: Line, directive: str, argument: str) -> None:
        name = re.split(r"\W", argument)[0]
        if directive == "include":
            self._include(line)
        elif directive == "version":
            self._version(line)
        elif directive == "error":
            raise line.error(argument or "#error")
        elif directive in ("define", "undef") and not name:
            raise line.error(f"#{directive} needs a name")
        elif directive == "define" and name not in self._given:  # -D replaces the file's own value
            self._own[name] = argument
            self.names_defined.add(name)
            if name in _READ_BY_LIBRARY:
                self._out.append(Line(f"#define {name}"))
        elif directive == "undef" and name not in self._given:
            self._own.pop(name, None)
            self._tested.pop(name, None)
        # The user's own numbering would break the line map.
        elif directive not in ("define", "undef", "line"):
            self._out.append(line)

    def _version(self, line: Line) -> None:
        if len(self._chain) == 1:
            self._out.append(line)
            number, *profile = line.directive[1].split() or ["110"]
            self._own["__VERSION__"] = f"__VERSION__ {number}"
            if profile == ["es"] or number == "100":
                self._tested["GL_ES"] = "GL_ES 1"

    def _add(self, line: Line) -> None:
        if "__" in line.code:
            line = line._replace(code=expand(line.code, _place(line)))
        if not self._waiting and self._own.keys().isdisjoint(WORD.findall(line.code)):
            self._out.append(line)
            return
        self._waiting.append(line)
        text = " ".join(waiting.code for waiting in self._waiting)
        takes_arguments = any(
            re.match(r"\w+\(", definition) for definition in reachable(text, self._own)
        )
        unfinished = text.count("(") > text.count(")") or re.search(r"\w\s*$", text)
        if not (takes_arguments and unfinished):
            self._flush()

    def _flush(self) -> None:
        if lines := self._waiting:
            text = "\n".join(line.code for line in lines)
            codes = expand(text, self._own | _place(lines[0])).split("\n")
            codes = codes if len(codes) == len(lines) else [" ".join(codes)]
            self._out += [
                line._replace(code=code) for line, code in zip(lines, codes, strict=False)
            ]
            self._waiting = []

    def _include(self, line: Line) -> None:
        argument = line.directive[1]
        is_macro = line.is_users and argument in self._own
        argument = expand(argument, self._own).strip() if is_macro else argument
        try:
            path = self._reader.find(line, argument)
        except ShaderError:
            if (chunk := self._hosts_chunk(argument, line)) is None:
                raise
            self._read_users(chunk)
            return
        if path in self._chain and not self._is_guarded(path):
            raise line.error("include cycle: " + " -> ".join(map(shown, [*self._chain, path])))
        if len(self._chain) > MAX_DEPTH:
            raise line.error(f"includes nest deeper than the limit of {MAX_DEPTH}")
        if path not in self.included:
            self._read(path)

    def _hosts_chunk(self, argument: str, line: Line) -> list[Line] | None:
        """Return the text that a host has for an include, with each line counting as that one."""
        name = argument.strip('<>"')
        texts = [host.includes[name] for host in self.hosts.in_use if name in host.includes]
        if not (texts and line.path) or line.is_supplied:
            return None
        own = split_lines(line.path, texts[0])
        return [line._replace(code=each.code, is_supplied=True) for each in own]

    def _is_guarded(self, path: Path) -> bool:
        """Say whether a compiler that read a file again would find nothing in it."""
        directives = [line.directive for line in self._reader.lines(path)]
        first, macro = directives[0]
        return ("pragma", "once") in directives or (first == "ifndef" and macro in self._own)


def _definition(name: str, value: object) -> str:
    text = macro_text(value).strip()
    number = {"true": "1", "false": "0"}.get(text, text)
    return f"{name} {number}"


def _place(line: Line) -> dict[str, str]:
    return {"__LINE__": f"__LINE__ {line.number}", "__FILE__": "__FILE__ 0"}
