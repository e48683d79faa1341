"""The window: controls, panel and file watching."""
