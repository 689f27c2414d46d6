"""The command line: argument parsing and printing only. Each command imports what it needs when it runs."""

from foretext.cli.main import main

__all__ = ["main"]
