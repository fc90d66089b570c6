"""The commands and the console: wiring only."""
