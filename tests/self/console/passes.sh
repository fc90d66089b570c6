# Tests that pass or skip print nothing, unless -v is given.
new_suite
put all.testlist 'a shell' 'b shell'
put a.sh 'echo noise'
put b.sh 'skip not today'

tonga run 2>errors
assert_file errors ''
tonga run -v -j 1 -t a
