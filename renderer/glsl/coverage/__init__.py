"""Coverage, as text: which file a line came from, its probes, and the program that reports them."""
