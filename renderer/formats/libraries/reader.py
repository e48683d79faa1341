"""The readers of the formats that need a library."""

from renderer.errors import RendererError
from renderer.formats.files.text import decoded
from renderer.formats.libraries.isolated import read_isolated
from renderer.formats.models.model_files import ModelFiles, listing
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh


def read_fbx(files: ModelFiles) -> Mesh:
    from renderer.formats.libraries.adapter import mesh_from

    return mesh_from(read_isolated("fbx", files.model), files)


def read_by_assimp(files: ModelFiles) -> Mesh:
    from renderer.formats.libraries.adapter import mesh_from

    return mesh_from(read_isolated("assimp", files.model), files)


def read_cad(files: ModelFiles) -> Mesh:
    """It comes in millimetres, as the STL and 3MF files of the same parts do."""
    from renderer.formats.gltf.reader import read_gltf

    glb, other_files, empty_parts = read_isolated("cad", files.model)
    if names := other_files or empty_parts:
        kind = "are in other files" if other_files else "have no surfaces"
        listed = listing([repr(decoded(name)) for name in dict.fromkeys(names)])
        files.report(f"{files.model}: left out the parts that {kind}: {listed}")
    if b'"POSITION"' not in glb:
        cause = "cascadio cannot read it: it is damaged, or has no surfaces"
        if names:
            cause = "it has no surfaces of its own"
        raise RendererError(f"{files.model}: {cause}", *files.problems)
    mesh = read_gltf(files, glb)
    mesh.positions, mesh.up = 1000 * mesh.positions, "z"
    # Only the colours are the file's. The rest would be glTF's defaults, which are rough metal.
    mesh.materials = {
        name: Material()
        if name == "default"
        else Material(diffuse=own.diffuse, opacity=own.opacity)
        for name, own in mesh.materials.items()
    }
    return mesh
