"""Rewrite docs/api.md from the signatures and docstrings, as Griffe reads them."""

from pathlib import Path

import griffe

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "api.md"
WIDTH = 100  # past this, a signature has a line for each parameter

INTRODUCTION = """# The Python API

After `import renderer as r`, these are `r.load`, `r.Scene` and so on. [The examples](examples) show
them at work. A parameter of type `Source` takes a `Scene`, an `Object`, a `Mesh`, or the path of a
model or a scene file.

A class that takes settings checks each one as it is assigned. Its `update(**settings)` assigns
several, and its `replace(**settings)` returns a shallow copy with those changed.

`scripts/api_reference.py` writes this page from the docstrings.
"""

# Each entry is a path below `renderer`, and then the members that are for users.
SECTIONS = {
    "Files": ["load", "load_scene", "save_scene"],
    "Scenes": [
        "Scene",
        "Object",
        "Mesh bounds freeze with_normals with_face_colors",
        "Material",
        "Texture",
        "Camera from_pose from_matrices from_opencv pose projection_matrix to_opencv",
        "DirectionalLight",
        "PointLight",
        "SpotLight",
        "Buffer",
    ],
    "Drawing": [
        "view",
        "Offscreen render close has_failed",
        "Frame save encode picture watch",
        "Animation turntable over_time save",
        "compare",
        "render_batch",
        "distances",
        "context",
    ],
    "Inspecting shaders": ["check", "problems", "probe", "trace", "falloff"],
    "What those return": [
        "headless.batch.Batch",
        "testing.distances.Distance verdict",
        "headless.check.Checked problems summary",
        "glsl.diagnostics.Diagnostic",
        "render.inspect.probe.Probe",
        "render.inspect.probe.LightTerms",
        "render.inspect.probe.Corner color",
        "render.inspect.spaces.Spaces",
        "render.inspect.trace.Trace",
        "render.inspect.trace.TracedValue",
        "render.inspect.falloff.Falloff",
    ],
    "pytest fixtures": [
        "testing.fixtures.AssertRender.__call__",
        "testing.fixtures.CallGlsl.__call__",
        "testing.plugin.gl_context",
        "testing.plugin.render_offscreen",
    ],
    "Errors": ["RendererError", "ShaderError", "RendererWarning"],
}
FIXTURE_NAMES = {"AssertRender": "assert_render", "CallGlsl": "call_glsl"}
CONSTRUCTED = {"Scene", "Object", "Offscreen"}  # the others' attributes say what they take
# Where docs/settings.md lists each class's settings.
SETTINGS = {
    "Scene": "the-scene",
    "Object": "objects",
    "Material": "material",
    "Texture": "a-map-a-files-name-or-a-table-of-these",
    "Camera": "camera",
    "DirectionalLight": "lights-up-to-16-of-any-type",
    "PointLight": "lights-up-to-16-of-any-type",
    "SpotLight": "lights-up-to-16-of-any-type",
    "Buffer": "buffers-up-to-16",
}


def page() -> str:
    package = griffe.load("renderer", search_paths=[ROOT], docstring_parser="google")
    contents, blocks = [], []
    for heading, entries in SECTIONS.items():
        blocks.append(f"## {heading}")
        links = []
        for path, *members in map(str.split, entries):
            item = package[path]
            name = FIXTURE_NAMES[item.parent.name] if item.name == "__call__" else item.name
            links.append(f"[`{name}`](#{anchor(name, item)})")
            blocks += [f"### {title(name, item)}", *describe(name, item)]
            for member in members:
                blocks += [f"#### `{name}.{member}`", *describe(member, item.all_members[member])]
        contents.append(f"- **{heading}:** {', '.join(links)}")
    return "\n\n".join([INTRODUCTION.strip(), "\n".join(contents), *blocks]) + "\n"


def title(name: str, item: griffe.Object) -> str:
    return f"class `{name}`" if item.is_class else f"`{name}`"


def anchor(name: str, item: griffe.Object) -> str:
    return title(name, item).lower().replace("`", "").replace(" ", "-")


def describe(name: str, item: griffe.Object) -> list[str]:
    blocks = []
    is_fixture = item.is_function and any("fixture" in str(it.value) for it in item.decorators)
    if name in CONSTRUCTED or (item.is_function and not is_fixture):
        blocks.append(f"```text\n{signature(name, item)}\n```")
    for section in item.docstring.parse(warnings=False):
        blocks.append(section.value if section.kind.value == "text" else table(section))
    if name in SETTINGS:
        link = f"settings.md#{SETTINGS[name]}"
        blocks.append(f"It takes [these settings]({link}) by name.")
    return blocks


def signature(name: str, item: griffe.Object) -> str:
    kinds, words, is_by_name = griffe.ParameterKind, [], False
    for parameter in item.parameters:
        if parameter.name in ("self", "cls"):
            continue
        if parameter.kind is kinds.keyword_only and not is_by_name:
            words.append("*")
        is_by_name = parameter.kind in (kinds.keyword_only, kinds.var_positional)
        stars = {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(parameter.kind, "")
        default = f" = {parameter.default}" if parameter.default and not stars else ""
        words.append(f"{stars}{parameter.name}: {parameter.annotation}{default}")
    result = f" -> {item.returns}" if item.is_function else ""
    one_line = f"{name}({', '.join(words)}){result}"
    if len(one_line) <= WIDTH:
        return one_line
    return "\n".join([f"{name}(", *(f"    {word}," for word in words), f"){result}"])


def table(section: griffe.DocstringSection) -> str:
    """Set out a docstring's parameters, attributes or exceptions."""
    kind = section.kind.value
    rows = [f"| {kind} | |", "|---|---|"]
    for entry in section.value:
        name = entry.annotation if kind == "raises" else entry.name
        rows.append(f"| `{name}` | {' '.join(entry.description.split())} |")
    return "\n".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
