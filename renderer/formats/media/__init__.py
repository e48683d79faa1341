"""Files that change with time: videos, animated pictures and sounds."""
