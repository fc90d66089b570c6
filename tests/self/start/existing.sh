# init lists the tests that a folder has, runs none of its tools, and overwrites nothing.
new_suite MINE=1
put 't/my test.sh' 'test -f data'
put t/data
put t/x.py
put t/x.sh
put build.sh 'touch "$TESTBASE/built"'
put setup.py 'exit(1)'

assert_status 0 tonga init
assert_status 0 tonga run
tonga list
assert_file tonga.sh MINE=1
test ! -e built

cp all.testlist before
assert_status 2 tonga init
cmp before all.testlist
