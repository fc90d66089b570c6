"""From a syntax tree to closures that run it, and the processes that they start."""
