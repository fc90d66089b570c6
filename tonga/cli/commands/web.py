"""The commands of the results database and its web application."""

import click

COMMANDS: list[click.Command] = []
