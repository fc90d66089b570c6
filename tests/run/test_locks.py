import random

from tonga.model import Entry
from tonga.run.schedule import Schedule


def test_tests_that_share_a_lock_never_overlap(suite):
    script = """
        cd "$TESTBASE/held"
        mkdir "test-${TESTNAME#*#}" $(echo "$LOCKS" | tr , ' ')
        sleep 0.05
        case $TESTNAME in *alone*) test "$(ls | wc -l)" = 1 ;; esac
        rmdir "test-${TESTNAME#*#}" $(echo "$LOCKS" | tr , ' ')
    """
    locks = ["a", "b", "a,b", "", "c,a"] * 4
    lines = [f"t#{n} shell LOCKS={names}\n" for n, names in enumerate(locks)]
    lines[7:7] = ["t#alone1 shell nonconcurrent\n", "t#alone2 shell NonConcurrent LOCKS=\n"]
    (suite.root / "held").mkdir()
    run = suite.write({"all.testlist": "".join(lines), "t.sh": script}).run("-j", "4")
    assert list(run.statuses.values()) == ["passed"] * 22, run


def test_a_free_test_overtakes_those_that_wait(suite):
    suite.write(
        {
            "all.testlist": """
                waits#1 shell LOCKS=db
                waits#2 shell LOCKS=db
                alone command nonconcurrent COMMAND=true
                free command COMMAND='touch "$TESTBASE/done"'
            """,
            "waits.sh": 'until [ -e "$TESTBASE/done" ]; do sleep 0.01; done',
        }
    )
    assert suite.run("-j", "2", "-D", "TIMEOUT=20").status == 0


def test_a_schedule_is_safe_complete_and_never_idle():
    chance = random.Random(5)
    for _ in range(300):
        locks = [set(chance.sample("abcd", chance.randrange(3))) for _ in range(20)]
        alone = set(chance.sample(range(20), 2))
        entries = [
            Entry(
                "t",
                "shell",
                "t",
                ("nonconcurrent",) * (n in alone),
                f"LOCKS={','.join(own)}",
                "",
                "",
                n,
            )
            for n, own in enumerate(locks)
        ]
        schedule, waiting = Schedule(entries, range(20)), set(range(20))
        while waiting or schedule.active:
            waiting -= set(schedule.take(3 - len(schedule.active)))
            held = [lock for n in schedule.active for lock in locks[n]]
            assert len(held) == len(set(held))
            if schedule.active & alone:
                assert len(schedule.active) == 1
            elif len(schedule.active) < 3:
                assert all(locks[n] & set(held) for n in waiting - alone)
            schedule.finish(chance.choice(sorted(schedule.active)))
