"""What files of every format need: their encoding, their first bytes, progress, and a safe
write.
"""
