# Any program that prints TAP can be a test. Each point becomes a subtest.
check() {
    if [ "$2" = "$3" ]; then echo "ok - $1"; else echo "not ok - $1"; echo "# got $2, not $3"; fi
}

echo 'TAP version 14'
echo '1..4'
check 'basename drops the folder' "$(basename /usr/lib/libc.so)" libc.so
check 'basename drops a suffix' "$(basename libc.so .so)" libc
check 'dirname of a bare name' "$(dirname libc.so)" .
check 'dirname ignores a final slash' "$(dirname /usr/lib/)" /usr
