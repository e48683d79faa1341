import paper

import renderer as r
from renderer.viewer.document import Document
from renderer.viewer.state import State


def test_a_programs_scene_is_saved_whole_after_a_file_fails_to_open(folder):
    scene = r.Scene(paper.square(materials={"mine": r.Material(diffuse=(1, 0, 0))}))
    document = Document(State(scene), lambda opened: opened)
    document.open([folder / "gone.obj"])
    document.wait(60)
    assert document.state.scene is scene
    saved = r.load_scene(document.save(scene))
    assert saved.objects[0].material_named("mine").diffuse == (1, 0, 0)
