# What a new user types first. The folder has no tonga.sh until init writes one.
tonga init
tonga run --html
assert_file tonga-results/results.html
