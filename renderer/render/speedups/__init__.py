"""Ways to draw the same picture sooner. Nothing else in `render` imports them."""
