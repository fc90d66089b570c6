# An object's name depends only on its content.
need git
git init -q .
assert_equal "$(git hash-object --stdin </dev/null)" e69de29bb2d1d6434b8b29ae775ad8c2e48c5391
