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
  syntax: "Syntax error",
  usage: "Wrong call of the library",
  limit: "Over a limit",
  worker: "Worker killed",
  agent: "Agent lost",
  harness: "Fault in tonga",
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
    const first = sections.size === 1 ? 50 : name === "passed" ? 15 : 5;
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
    const shared = sharedText(group);
    const row = (test, n) => testRow(test, manyLabels, open(n), gist(test.message, shared));
    const rows = paged(group, row, groups.length > 1 ? 4 : 50);
    return make("div.card.cause", causeTitle(group, shared), rows);
  };
  return [title("Failures", failures), reasonLinks(failures), paged(groups, card, 15)];
}

const reasonName = (reason) =>
  Object.hasOwn(REASONS, reason) ? REASONS[reason] : words(reason) || "Other";

/** All that went wrong in one line, since the first open failure can fill the screen. */
function reasonLinks(failures) {
  const groups = [...groupBy(failures, (test) => test.reason).values()];
  groups.sort((a, b) => b.length - a.length);
  const link = ({ 0: { reason, status }, length }) => {
    const href = linkTo({ ...readState(), reason });
    return make(`a.${status}`, { href }, make("b", count(length)), ` ${reasonName(reason)}`);
  };
  return groups.length > 1 && make("nav.reasons", { "aria-label": "Causes" }, groups.map(link));
}

const withoutPlace = (message) => message.replace(/^\S+:\d+: /, "");

/** A message without its place, or only the place if the group's title has the rest. */
function gist(message, shared) {
  const text = withoutPlace(message);
  return make("q", text === shared ? message.slice(0, -text.length - 2) : text);
}

/** What is left of a message without the parts that differ from test to test. */
function causeOf(test) {
  let text = withoutPlace(test.message);
  // A name with no folder, such as "a", is part of too many words.
  if (test.folder) text = text.replaceAll(test.name, "…");
  return `${test.reason} ${text.replace(/\b0x[\da-f]+|\b\d+(\.\d+)*/gi, "…")}`;
}

/** Groups, the largest first. Failures with a message of their own are grouped by reason. */
function byCause(failures) {
  const alike = [...groupBy(failures, (test) => (test.cause ??= causeOf(test))).values()];
  const lone = alike.filter((group) => group.length === 1).flat();
  const shared = alike.filter((group) => group.length > 1).sort((a, b) => b.length - a.length);
  return [...shared, ...groupBy(lone, (test) => test.reason).values()];
}

function causeTitle(group, shared) {
  const [{ reason, status }] = group;
  const note = make("small", counted(group.length, "test"));
  return make(`h3.${status}`, make("span", reasonName(reason)), shared && make("code", shared), note);
}

/** What a group's messages have in common, if that says more than its reason does. */
function sharedText(group) {
  const [{ message, cause, reason }, second] = group;
  if (cause !== second?.cause || message.startsWith("output differs")) return null;
  const text = withoutPlace(message);
  const same = group.every((test) => test.message.endsWith(text));
  return same ? text : cause.slice(reason.length + 1);
}

function testRow(test, manyLabels, open, middle = gist(test.message)) {
  const marks = [
    manyLabels && test.label,
    test.flaky && "flaky",
    test.leak && "leak",
    test.carried && "carried",
    test.quarantined && "quarantine",
    test.bug && `bug ${test.bug}`,
  ];
  const row = [
    sign(test.status),
    make("b", make("span.quiet", test.folder), test.name.slice(test.folder.length)),
    marks.map((mark) => mark && make("mark", mark)),
    middle,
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
