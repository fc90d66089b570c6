/* <![CDATA[ */
// The list of tests: failures first, grouped by cause, and then the rest by status.

const REASONS = {
  exit: "Exit status",
  signal: "Killed by a signal",
  crash: "Crash",
  assertion: "Assertion",
  subtest: "Subtests",
  gold: "Output differs",
  compile: "Compilation",
  timeout: "Timeout",
  fixture: "Fixture",
  missing: "Something is missing",
  start: "Could not start",
  config: "Configuration",
};

const SECTIONS = {
  "not-run": "Not run",
  flaky: "Passed on a retry",
  quarantine: "Failed in quarantine",
  "known-failure": "Known failures",
  skipped: "Skipped",
  excluded: "Excluded",
  passed: "Passed",
};

function sectionOf(test) {
  if (isFailure(test.status)) return test.quarantined ? "quarantine" : "failure";
  return test.flaky && test.status === "passed" ? "flaky" : test.status;
}

function testList(tests, manyLabels) {
  if (!tests.length) return [make("p.empty", "No test matches.")];
  const sections = groupBy(tests, sectionOf);
  const row = (test) => testRow(test, manyLabels, tests.length === 1);
  const rest = Object.keys(SECTIONS).filter((name) => sections.has(name)).map((name) => {
    const first = name === "passed" || sections.size === 1 ? 50 : 5;
    const rows = paged(sections.get(name), row, first);
    return [title(SECTIONS[name], sections.get(name)), make("div.card", rows)];
  });
  return [failureList(sections.get("failure"), manyLabels), rest];
}

const title = (text, tests) => make("h2", text, make("small", count(tests.length)));

function failureList(failures, manyLabels) {
  if (!failures) return [];
  const groups = byCause(failures);
  const card = (group, place) => {
    const open = (n) => failures.length <= 3 || place + n === 0;
    const row = (test, n) => testRow(test, manyLabels, open(n));
    return make("div.card.cause", causeTitle(group), paged(group, row, groups.length > 1 ? 4 : 50));
  };
  return [title("Failures", failures), paged(groups, card, 20)];
}

const withoutPlace = (message) => message.replace(/^\S+:\d+: /, "");

/** What is left of a message without the parts that differ from test to test. */
function causeOf(test) {
  const text = withoutPlace(test.message).replaceAll(test.name, "…");
  return `${test.reason} ${text.replace(/\b0x[\da-f]+|\b\d+(\.\d+)*/gi, "…")}`;
}

/** Groups, the largest first. Failures with a message of their own are grouped by reason. */
function byCause(failures) {
  const alike = [...groupBy(failures, (test) => (test.cause ??= causeOf(test))).values()];
  const lone = alike.filter((group) => group.length === 1).flat();
  const shared = alike.filter((group) => group.length > 1).sort((a, b) => b.length - a.length);
  return [...shared, ...groupBy(lone, (test) => test.reason).values()];
}

function causeTitle(group) {
  const [first, last] = [group[0], group.at(-1)];
  const known = Object.hasOwn(REASONS, first.reason);
  const name = known ? REASONS[first.reason] : words(first.reason) || "Other";
  const note = make("small", counted(group.length, "test"));
  const shared = group.length > 1 && first.cause === last.cause;
  return make(`h3.${first.status}`, make("span", name), shared && sharedText(group), note);
}

function sharedText(group) {
  const text = withoutPlace(group[0].message);
  const same = group.every((test) => test.message.endsWith(text));
  return make("code", same ? text : group[0].cause.slice(group[0].reason.length + 1));
}

function testRow(test, manyLabels, open, gauge) {
  const marks = [
    manyLabels && test.label,
    test.flaky && "flaky",
    test.leak && "leak",
    test.quarantined && "quarantine",
    test.bug && `bug ${test.bug}`,
  ];
  const row = [
    sign(test.status),
    make("b", make("span.quiet", test.folder), test.name.slice(test.folder.length)),
    marks.map((mark) => mark && make("mark", mark)),
    gauge ?? make("q", withoutPlace(test.message)),
    make("small", (test.started || test.time > 0) && duration(test.time)),
  ];
  return foldable(test.status, row, () => testDetails(test), open);
}

/** The view of a deep link. Without a label, it has the test under every label. */
function oneTest(tests, state) {
  const named = tests.filter((test) => test.name === state.test);
  const found = named.filter((test) => !state.label || test.label === state.label);
  const back = make("p", make("a", { href: "#" }, "← All tests"));
  const label = state.label ? ` with the label ${state.label}` : "";
  if (!found.length) return [back, make("p.empty", `This run has no test ${state.test}${label}.`)];
  return [back, found.map((test) => make("div.card", testRow(test, true, true)))];
}
/* ]]> */
