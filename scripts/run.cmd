@rem Set up whatever is missing, then run `renderer` with these arguments.
@"%~dp0bootstrap.cmd" run %*
