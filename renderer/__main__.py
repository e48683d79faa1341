"""`python -m renderer` is the `renderer` command."""

from renderer.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
