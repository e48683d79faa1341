"""Ask what made one pixel, and work out its diffuse term again by Lambert's law."""

import renderer as r

KD = 0.6

ball = r.Object(r.load("shape:sphere:64"), material=r.Material(diffuse=KD))
scene = r.Scene(ball, lights=[r.PointLight(position=(3, 4, 5))], size=(200, 200))

pixel = r.probe(scene, x=120, y=80)
light = pixel.lights[0]
print(f"the shader gave {light.diffuse[0]:.3f}")
print(f"Kd (N . L) is   {KD * pixel.N @ light.L:.3f}")
