"""`renderer view`: the window."""

import argparse
from pathlib import Path

from renderer.cli.options import add_scene_options, apply_options
from renderer.headless.opening import sorted_inputs
from renderer.headless.variants import OWN, choose_shaders, variants_named
from renderer.scene.scene import Scene
from renderer.viewer import launch
from renderer.viewer.document import Document
from renderer.viewer.state import State


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        type=Path,
        metavar="INPUT",
        help="meshes, scene files, folders, shaders",
    )
    parser.add_argument(
        "--no-ui",
        action="store_true",
        help="draw the picture alone: the pixels that `render` writes",
    )
    add_scene_options(parser)


def run(args: argparse.Namespace) -> int:
    launch.run(document_from(args), ui=not args.no_ui)
    return 0


def document_from(args: argparse.Namespace) -> Document:
    """Start reading the inputs."""
    state = State(playing=not {"time", "frame"} & vars(args).keys())
    if args.compare and args.compare != OWN:  # a scene opens with its own anyway
        state.comparison.on, state.comparison.variants = True, variants_named(args.compare)
    models, shaders = sorted_inputs(args.inputs, include=args.include, defines=dict(args.define))

    def options(scene: Scene) -> Scene:
        choose_shaders(scene, shaders)
        return apply_options(scene, args)

    options(state.scene)  # the window takes its size from this, if the files are slow to load
    if models:  # until they are there, it is no canvas
        state.scene.update(frag=None, post=(), watch=None)
    document = Document(state, options, args.assets)
    if models:
        document.open(models)
    return document
