"""Which variables are secrets, and that their values reach nothing that tonga writes."""

import pytest

SECRET_NAMES = [
    "DB_PASS",
    "MYSQL_PWD",
    "STRIPE_KEY",
    "SSH_PASSPHRASE",
    "AWS_ACCESS_KEY",
    "AWS_ACCESS_KEY_ID",
    "PGPASS",
    "SSHPASS",
    "PASS",
    "db_pass",
    "DB_PASS2",
    "OLD_PASS",
    "STRIPE_KEY_LIVE",
    "ADMIN_PW",
    "GITHUB_PAT",
    "HTTP_AUTHORIZATION",
]
ORDINARY_NAMES = [
    "KEYWORDS",
    "PASS_COUNT",
    "PASSED",
    "BYPASS",
    "COMPASS",
    "MONKEY",
    "SSH_ASKPASS",
    "KEY",
    "KEY_SIZE",
    "SSH_KEY_FILE",
    "SORT_KEY",
    "PUBLIC_KEY",
    "LLVM_PASS",
    "SSH_AUTH_SOCK",
    "TOKENIZER",
]


def everything(suite, run):
    """All that a run and the commands about it have written."""
    listed = suite.tonga("list", "--json")
    files = [path.read_text("latin-1") for path in run.folder.rglob("*") if path.is_file()]
    return "\n".join([run.out, run.err, listed.out, *files])


def recorded(run):
    return {each.get("name"): each.text for each in run.xml.iter("variable")}


def test_secrets_are_told_from_other_variables_by_their_names(suite):
    values = {name: f"s3cret-{n:02}" for n, name in enumerate(SECRET_NAMES)}
    ordinary = {name: f"ordinary-{n:02}" for n, name in enumerate(ORDINARY_NAMES)}
    ordinary |= {"SHOULD_PASS": "yes", "START_PWD": str(suite.root.parent), "TLS_KEY": "tls/a.pem"}
    settings = "".join(f"export {name}={value}\n" for name, value in (values | ordinary).items())
    suite.shell_tests({"t": "cd /usr/share; cd /usr/local; env; false"}).write(
        {"tonga.sh": settings}
    )
    run = suite.run("--html")
    assert "s3cret" not in everything(suite, run)
    assert recorded(run) == dict.fromkeys(values) | ordinary
    shown = dict(line.partition("=")[::2] for line in run.text("t", "stdout").splitlines())
    assert shown.items() >= (ordinary | {"PWD": "/usr/local", "OLDPWD": "/usr/share"}).items()


@pytest.mark.parametrize("source", ["caller", "-D", "tonga.sh", "line", "t.cfg"])
@pytest.mark.parametrize(
    ("before", "password", "after"),
    [
        ("postgres://u:", "qz", "@h"),
        ("redis://:", "qz/y+z@long", "@h:6379/0"),
        ("https://", "qz_0123456789abcdefghij", "@example.org/a.git"),
        ("jdbc:mysql://h/db?user=u&password=", "qzpass", "&ssl=true"),
        ("https://h/api?a=1&access_token=", "qz-query", "&b=2"),
        ("jdbc:oracle:thin:scott/", "qz", "@h:1521:x"),
        ("AccountName=a;AccountKey=", "qz+long/key==", ";Suffix=b"),
        ("u:", "qz-long-password", "@tcp(h)/db"),
    ],
)
def test_the_password_in_a_url_is_a_secret(suite, source, before, password, after):
    url = before + password + after
    assignment = f"DATABASE_URL='{url}'"
    script = 'echo "$DATABASE_URL"; test "$DATABASE_URL" = other'
    suite.shell_tests({"t": script}, assignment * (source == "line"))
    if source in ("tonga.sh", "t.cfg"):
        suite.write({source: f"export {assignment}"})
    defines = ["-D", f"DATABASE_URL={url}"] * (source == "-D")
    run = suite.run(
        "--html", "--trace", *defines, env={"DATABASE_URL": url} if source == "caller" else {}
    )
    assert run.text("t", "stdout") == f"{before}$DATABASE_URL_PASSWORD{after}\n"
    assert password + after[0] not in everything(suite, run)


def test_a_urls_password_is_also_masked_alone_unless_it_is_an_ordinary_word(suite):
    urls = {
        "A": "db://u:long%21word@h",
        "B": "postgres://postgres:postgres@h",
        "C": "http://h:8080/a@b",
        "D": "ssh://git@h/a:b",
    }
    run = suite.shell_tests({"t": "echo 'long!word' postgres $B $C $D"}).run(env=urls)
    expected = f"$A_PASSWORD postgres postgres://postgres:$B_PASSWORD@h {urls['C']} {urls['D']}\n"
    assert run.text("t", "stdout") == expected


@pytest.mark.parametrize("password", ["qzx", "qz7!w2", "q'z", "97531"])
def test_a_short_secret_is_in_no_command(suite, password):
    suite.write(
        {
            "all.testlist": """
                program command COMMAND="false -p$DB_PASS" TEST_ARGS="--pass=$DB_PASS u/$DB_PASS@h"
                arguments python TEST_ARGS="$DB_PASS"
                script shell
            """,
            "arguments.py": "raise SystemExit(1)",
            "script.sh": """
                sh -c 'sleep 600; :' "$DB_PASS" &
                env | grep DB_PASS
                subtest login false --password "$DB_PASS"
                set -x
                false "-p$DB_PASS"
            """,
        }
    )
    if "'" in password:
        suite.write({"all.testlist": "script shell"})
    run = suite.run("--trace", env={"DB_PASS": password})
    text = (
        run.out + run.err + "".join(run.xml.itertext()) + "".join(run.xml.xpath("//leak/@command"))
    )
    assert password not in text and password.replace("'", "'\"'\"'") not in text
    assert "$DB_PASS" in run.text("script", "stderr")


def test_a_short_secret_garbles_no_output_and_decides_no_verdict(suite):
    suite.shell_tests({"same": "echo a test of 1", "other": "echo a test of 1"})
    suite.write({"same.gold": "a test of 1\n", "other.gold": "a $DB_PASS of 1\n"})
    run = suite.run(env={"DB_PASS": "test", "USE_TOKEN": "1"})
    assert run.statuses == {"same": "passed", "other": "failed"}
    assert run.text("same", "stdout") == "a test of 1\n"


def test_no_line_of_a_secret_is_left_when_a_message_is_cut(suite):
    checks = [
        'assert_equal "$A_KEY" x',
        'assert_contains "$A_KEY" x',
        'run echo "$A_KEY"; assert_status 1',
        'subtest "$A_KEY" fail "$A_KEY"',
        'skip "$A_KEY"',
        'set -x; test "$A_KEY" = x',
        '"$A_KEY"',
        'cd "$A_KEY"',
        "echo $A_KEY",
    ]
    suite.shell_tests({f"t{n}": check for n, check in enumerate(checks)})
    run = suite.run("-v", "--trace", env={"A_KEY": "s3cret one\ns3cret two"})
    assert "s3cret" not in everything(suite, run)
