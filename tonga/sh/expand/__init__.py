"""From words to strings and fields, compiled to closures over one shell's state."""
