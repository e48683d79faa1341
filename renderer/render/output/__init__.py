"""From frames to pictures: adding up samples, tiles, reading back and presenting."""
