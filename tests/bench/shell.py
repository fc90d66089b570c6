"""Shell tests against ctest with dash, and the interpreter against bash."""

from tests.bench import peers
from tests.bench.timing import Contender, race

COUNT = 500
SED = "sed s/beta/gamma/ d/a > d/b"
TYPICAL = f"""\
mkdir d
echo "alpha NUMBER" > d/a
echo beta >> d/a
cat d/a | grep -q alpha
{SED}
grep -q gamma d/b
lines=$(wc -l < d/b)
test "$lines" -eq 2
printf '%s\\n' "alpha NUMBER" gamma > d/want
diff d/want d/b
cp d/b d/c
cmp d/b d/c
rm d/a d/b d/c d/want
rm -r d
"""
# Of another shape, to show that the figures aren't those of one script.
OTHER = """\
check() { [ "$1" = "$2" ] || { echo "got $1" >&2; exit 1; }; }
mkdir -p out/logs
cat > out/config <<END
name=caseNUMBER
level=3
END
for part in one two three; do echo "$part done" >> out/logs/run.log; done
check "$(grep -c done out/logs/run.log)" 3
check "$(head -n 1 out/config | tr -d 0-9)" name=case
mv out/config out/config.old && touch out/config
check "$(basename out/config.old .old)" config
tail -n 1 out/logs/run.log | grep -q '^three'
if cmp -s out/config out/config.old; then exit 1; fi
rm -rf out
"""
LOOPS = """\
classify() {
    case $1 in
        *.tar.gz) kind=archive ;;
        *[0-4].c | *.h) kind=source ;;
        *) kind=other ;;
    esac
}
i=0 sources=0
while [ $i -lt 30000 ]; do
    for suffix in c h tar.gz; do
        path="src/part$((i % 17))/file$i.$suffix"
        name=${path##*/}
        classify "$name"
        if [ "$kind" = source ] && [ -n "${name%.*}" ]; then sources=$((sources + 1)); fi
    done
    i=$((i + 1))
done
echo "$sources sources"
"""


def against_ctest(folder, script, target, options=()):
    scripts = {f"suite/t{n}.sh": script.replace("NUMBER", str(n)) for n in range(COUNT)}
    peers.write(folder, scripts)
    ours = peers.tonga(folder, [f"t{n} shell" for n in range(COUNT)])
    ours = [contender._replace(argv=[*contender.argv, *options]) for contender in ours]
    ctest = peers.ctest(folder, [f"dash -e {folder}/{name}" for name in scripts], "ctest with dash")
    return race(folder, ours, [ctest], target)


def typical(folder):
    """500 shell tests of 14 lines, one of which runs sed"""
    return against_ctest(folder, TYPICAL, 2)


def other(folder):
    """500 shell tests of another shape, one line of which runs tr"""
    return against_ctest(folder, OTHER, 2)


def marked(folder):
    """the typical tests, each of which uses $$ and so gets a process of its own"""
    return against_ctest(folder, ": $$\n" + TYPICAL, None)


def plumbing(folder):
    """the typical tests without sed"""
    return against_ctest(folder, TYPICAL.replace(SED, "{ head -n 1 d/a; echo gamma; } > d/b"), 3)


def external(folder):
    """the typical tests with every program external"""
    return against_ctest(folder, TYPICAL, 0.9, ["--real-tools"])


def loops(folder):
    """loops, functions, case and ${x%y}"""
    peers.write(folder, {"loops.sh": LOOPS})
    ours, bash = (Contender(sh, [sh, "loops.sh"], "45000 sources") for sh in ("tonga-sh", "bash"))
    return race(folder, [ours], [bash], 1)


ROWS = {row.__name__: row for row in (typical, other, marked, plumbing, external, loops)}
