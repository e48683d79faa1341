"""Draw the pictures that table.py compares: `draw.py FOLDER/DRIVER MODEL... [--plant]`, once under
each driver.
"""

import argparse
from pathlib import Path

import numpy as np
from changes import IN_THE_PICTURE, IN_THE_SCENE, LOOKS, still_life

import renderer as r


def plant(offscreen: r.Offscreen, mesh: r.Mesh, folder: Path) -> None:
    for name, change in IN_THE_SCENE.items():
        change(scene := still_life(mesh))
        offscreen.render(scene).save(folder / f"{name}.png")
    frame = offscreen.render(still_life(mesh), "id")
    right, on_model = frame.image, frame.id == 1
    for name, spoil in IN_THE_PICTURE.items():
        frame.image = right.copy()
        frame.image[on_model, :3] = np.clip(
            spoil(right[:, :, :3].astype(int), on_model), 0, 255
        ).round()[on_model]
        frame.save(folder / f"{name}.png")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("models", type=Path, nargs="+")
parser.add_argument(
    "--plant", action="store_true", help="also draw the changes; give this under one driver"
)
args = parser.parse_args()
with r.Offscreen(multisampling=False) as offscreen:  # as the fixture draws
    for model in args.models:
        mesh = r.load(model).freeze()
        for look, scene_of in LOOKS.items():
            try:
                offscreen.render(scene_of(mesh)).save(args.folder / model.stem / f"{look}.png")
            except Exception as error:  # the table counts the pictures that there are
                print(f"{model.name}, {look}: not drawn: {error}")
        if args.plant:
            plant(offscreen, mesh, args.folder / model.stem / "planted")
