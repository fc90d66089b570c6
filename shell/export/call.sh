# Runs the arguments under set -e. In a file of its own, dash heeds that even within a condition.
set -e
"$@"
