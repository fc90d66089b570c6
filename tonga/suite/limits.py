"""The largest input that tonga accepts. Each is far above real use."""

LIST_BYTES = 128 * 2**20
LINE_CHARACTERS = 128 * 2**10
TESTS = 1_000_000
INCLUDE_DEPTH = 32
NEEDS_DEPTH = 32
EXPRESSION_DEPTH = 100
ERRORS_SHOWN = 100
