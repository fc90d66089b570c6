"""From text to a syntax tree. Nothing here runs a command or knows the shell's state."""
