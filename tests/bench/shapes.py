"""Suites of shapes that nothing was tuned on: one test, a typical number, and ten times that."""

from tests.bench import peers
from tests.bench.timing import Contender, medians, verdict

SIZES = (1, 500, 5000)
SCRIPT = 'word=alpha\necho "$word" > out\ngrep -q alpha out\n'
MOST_GROWTH = 1.2


def scripts(count, text=SCRIPT, rest="", name="a{group}/t{n}", beside=()):
    """`rest` is the end of each test's line, and `beside` its other files, by extension."""
    files, lines = {}, []
    for n in range(count):
        path = name.format(n=n, group=n // 100)
        files |= {f"{path}.{end}": each for end, each in {"sh": text, **dict(beside)}.items()}
        lines.append(f"{path} shell {rest.format(n=n, few=n % 7, many=n % 200)}\n")
    return files | {"all.testlist": "".join(lines)}


def plain(count):
    return scripts(count)


def deep_folders(count):
    return scripts(count, name="/".join(["part{group}"] * 20) + "/{n}/a/b/t")


def many_keywords(count):
    words = " ".join(f"k{k}_{{many}}" for k in range(30))
    return scripts(count, rest=f"{words} own{{n}}"), ["-k", "!(k1_0 & own0) | k29_0 & shell"]


def cfg_files(count):
    cfg = "TEST_ARGS=${TEST_ARGS} -n 10\nTIMEOUT=30\nDATA=$TESTDIR/data\n"
    return scripts(count, beside={"cfg": cfg})


def gold_files(count):
    return scripts(count, 'seq 50\necho "$TESTDIR"\n', beside={"gold": numbers(50) + "$TESTDIR\n"})


def gold_filters(count):
    return scripts(count, "seq 50\n", "GOLD_FILTER='head -n 9'", beside={"gold": numbers(9)})


def long_output(count):
    return scripts(count, 'cat "$TESTBASE/long"\n') | {"long": numbers(20_000)}


def assertions(count):
    text = "one() { run echo a; assert_status 0; assert_equal $stdout a; }\n"
    return scripts(count, text + "subtest a one\nsubtest b one\nassert_match abc '^a'\n")


def failing(count):
    return scripts(count, SCRIPT + "cat out\ngrep -q beta out\n")


def failing_gold(count):
    return scripts(count, "seq 200\n", beside={"gold": numbers(200).replace("7\n", "x\n")})


def large_configuration(count):
    lines = (f'V{n}=value{n}\nexport E{n}=$V{n}\nf{n}() {{ echo "$V{n}"; }}\n' for n in range(500))
    return scripts(count, "f7\n" + SCRIPT) | {"tonga.sh": "".join(lines)}


def many_locks(count):
    return scripts(count, rest="LOCKS=few{few},many{many}")


def one_lock(count):
    return scripts(count, rest="LOCKS=one")


def shared_fixture(count):
    fixture = "start() { sleep 1000 & export URL=here; }\n"
    return scripts(count, rest="FIXTURES=f") | {"fixtures/f.sh": fixture}


def own_type(count):
    files = scripts(count) | {"tonga.sh": 'type_text() { grep -q alpha "$1"; }\n'}
    return files | {"all.testlist": files["all.testlist"].replace(" shell", ".sh text")}


def globs_and_exclusions(count):
    problems = "".join(f"a{n // 100}/t{n} 123 windows-all why\n" for n in range(count))
    files = scripts(count) | {"all.testlist": "**/*.sh shell\n", "problems": problems}
    return files, ["-x", "suite/problems"]


def numbers(count):
    return "".join(f"{n}\n" for n in range(1, count + 1))


SHAPES = [
    *(plain, deep_folders, many_keywords, cfg_files, gold_files, gold_filters, long_output),
    *(assertions, failing, failing_gold, large_configuration, many_locks, one_lock),
    *(shared_fixture, own_type, globs_and_exclusions),
]


def time_shape(shape, folder, count):
    made = shape(count)
    files, options = made if isinstance(made, tuple) else (made, [])
    peers.write(folder / "suite", files)
    fails = shape.__name__.startswith("failing")
    proof = rf" 0 passed, {count} failed" if fails else rf" {count} passed, 0 failed"
    argv = ["tonga", "run", "suite/all.testlist", "-j", "2", "-o", "out", *options]
    return medians([Contender("tonga", argv, proof, "out", int(fails))], folder, 2)[0]


def growth_line(name, times, sizes=SIZES):
    """Prints the times, and returns how much dearer a test is in the largest suite."""
    growth = times[-1] / sizes[-1] / (times[-2] / sizes[-2])
    print(f"  {name:<24}{''.join(f'{t:8.3f} s' for t in times)}{growth:7.2f}x", flush=True)
    return growth


def row_of(shapes):
    def measure(folder):
        """1, 500 and 5,000 small shell tests, and how the time of each grows"""
        growths = []
        for shape in shapes:
            name = shape.__name__
            times = [time_shape(shape, folder / name / str(count), count) for count in SIZES]
            growths.append(growth_line(name.replace("_", " "), times))
        worst = max(growths)
        return verdict(f"at worst {worst:.2f}x (target {MOST_GROWTH}x)", worst < MOST_GROWTH)

    return measure


def reruns(folder):
    """--resume and --failed of 3,000 and 30,000 commands, of which 1% remain"""
    sizes, times = (3000, 30_000), {"--resume": [], "--failed": []}
    for count in sizes:
        place = folder / str(count)
        stop = f"test -e {place}/mended"
        commands = [stop if n == count * 99 // 100 else "/bin/true" for n in range(count)]
        peers.tonga(place, [f"t{n} command COMMAND='{text}'" for n, text in enumerate(commands)])
        run = "tonga run suite/all.testlist -j 2 -o"
        first = f"test -e mended || {{ {run} first --fail-fast; touch mended; }}; cp -a first out"
        for option, column in times.items():
            proof = rf" {count - (option == '--resume')} passed"
            argv, status = [*run.split(), "out", option], int(option == "--resume")
            contender = Contender("tonga", argv, proof, "out", status, ("sh", "-c", first))
            column.append(medians([contender], place, 2)[0])
    worst = max(growth_line(option, column, sizes) for option, column in times.items())
    return verdict(f"at worst {worst:.2f}x (target {MOST_GROWTH}x)", worst < MOST_GROWTH)


ROWS = {"shapes": row_of(SHAPES), "reruns": reruns}
