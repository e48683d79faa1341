"""glTF 2.0, as text or GLB: document -> accessors -> primitives, materials, nodes -> a Mesh."""
