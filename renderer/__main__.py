"""`python -m renderer` is the `renderer` command."""

from renderer.cli.main import command

if __name__ == "__main__":
    command()
