copies_a_tree() {
    mkdir -p from/deep
    echo data > from/deep/file
    cp -R from to
    assert_file to/deep/file data
}

refuses_a_missing_source() {
    run cp absent anywhere
    assert_status 1
    assert_match "$stderr" absent
}

subtest 'copies a tree' copies_a_tree
subtest 'refuses a missing source' refuses_a_missing_source
