"""What the experiments have found in the user's lighting."""

from pathlib import Path

from slimgui import imgui

from renderer.glsl.diagnostics import Diagnostic
from renderer.viewer.ui import theme
from renderer.viewer.words import printable


def build_findings(findings: list[Diagnostic]) -> None:
    if findings:
        imgui.separator_text("Findings")
    for each in findings:
        imgui.push_style_color(
            imgui.Col.TEXT, theme.TEXT if each.severity == "note" else theme.WARM
        )
        imgui.text_wrapped(printable(f"{Path(each.file).name}:{each.line}  {each.code}"))
        imgui.pop_style_color()
        imgui.text_wrapped(printable(each.message))
