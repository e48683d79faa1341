"""3MF: a zip archive of XML models, whose build places objects that are meshes or hold other
objects.
"""
