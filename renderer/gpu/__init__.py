"""Everything that touches moderngl: contexts, programs, buffers and passes."""
