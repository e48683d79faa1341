"""The ways in which a program's uniforms might be fed, by their names and by their use.

render/measuring/ tries them, and keeps the one that obeys the physics.
"""
