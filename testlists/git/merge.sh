need git

commit() {
    echo "$2" > "$1"
    git add "$1"
    git commit -q -m "Write $2"
}

git init -q .
git checkout -q -b trunk
commit note base
git checkout -q -b side
commit note left
git checkout -q trunk
commit note right

run git merge side
assert_status 1
assert_match "$stdout" '^CONFLICT .* note$'
