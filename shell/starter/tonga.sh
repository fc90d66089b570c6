# This suite's configuration, in POSIX shell. It runs once, before any test.
# Tests get what it exports; shell tests get its functions and other variables too.

TIMEOUT=60

# To test your own programs, put them first on PATH:
# export PATH="$TESTBASE/build:$PATH"

# For what differs from machine to machine, ask. `tonga configure` saves the answers.
# ask SERVER 'Which server is under test?' --default localhost
