// Asks the server for a folder's news twice a second, and shows it.

import { ORDER, clock, element, fillBar, number, reportLink, words } from "./elements.js";
import { Tree } from "./tree.js";

const FAILURES_SHOWN = 30;
const FIXTURE_LOOKS = {
  starting: ["running", "starting"], up: ["passed", "up"], stopping: ["excluded", "stopping"],
  broken: ["error", "broken"], error: ["error", "broken"], passed: ["excluded", "stopped"],
};
const part = (id) => document.getElementById(id);
const row = (status, word, name, ...rest) =>
  element("div", `row ${status}`, element("em", "", word), element("b", "", name), ...rest);

let run = { key: "", seen: 0 };

function take(news) {
  if (news.names) {
    run = { key: news.key, seen: 0, tree: new Tree(news.names, part("tree")), failures: [], running: [] };
  }
  const { tree } = run;
  for (const [place, status, message] of news.outcomes) {
    tree.set(tree.tests[place], status);
    if (status === "failed" || status === "error") run.failures.push([tree.tests[place], message]);
  }
  run.seen += news.outcomes.length;
  markRunning(news.running.map((each) => ({ ...each, test: tree.tests[each.number] })));
  if (news.state !== "running" && tree.root.counts.waiting) {
    for (const test of tree.tests) if (test.status === "waiting") tree.set(test, "not-run");
  }
  tree.paint();
}

// The list is a sample, and may be older than a test's result.
function markRunning(sampled) {
  const now = sampled.filter(({ test }) => ["waiting", "running"].includes(test.status));
  const still = new Set(now.map(({ test }) => test));
  for (const { test } of run.running) {
    if (test.status === "running" && !still.has(test)) run.tree.set(test, "waiting");
  }
  for (const test of still) if (test.status === "waiting") run.tree.set(test, "running");
  run.running = now;
}

function headline(state, { total, done, counts }) {
  const bad = counts.failed + counts.error, all = `${number(total)} test${total === 1 ? "" : "s"}`;
  const failed = bad ? `, ${number(bad)} failed` : "";
  if (state === "waiting") return "Waiting for a run";
  if (state === "running") return `Running: ${number(done)} of ${number(total)} done${failed}`;
  if (state === "killed") return `Killed after ${number(done)} of ${all}${failed}`;
  if (done < total) return `Stopped after ${number(done)} of ${all}${failed}`;
  return `Finished: ${number(bad || counts.passed)} of ${all} ${bad ? "failed" : "passed"}`;
}

function detail(news) {
  if (news.state === "waiting") return "has none yet. This page follows the next that starts.";
  if (news.state === "running") return `· ${clock(news.seconds)} so far ·`;
  const rest = run.tree.root.counts["not-run"] ? " tonga run --resume runs the rest ·" : "";
  return `· took ${clock(news.seconds)} ·${rest}`;
}

// Left alone while it is the same, so that a selection or the focus in it survives.
function fill(box, children) {
  if (element("div", "", ...children).innerHTML !== box.innerHTML) box.replaceChildren(...children);
}

function list(id, rows) {
  fill(part(id), rows);
  part(id).parentNode.hidden = !rows.length;
}

function say(title, more) {
  document.title = `${title} - tonga`;
  fill(part("headline"), [title]);
  fill(part("detail"), [more]);
}

function show(news) {
  const { root } = run.tree;
  say(headline(news.state, root), detail(news));
  part("live").hidden = part("report").hidden = news.state === "waiting";
  fillBar(part("progress"), root.counts);
  fill(part("counts"), ORDER.filter((status) => root.counts[status]).map((status) =>
    element("li", status, element("b", "", number(root.counts[status])), ` ${words(status)}`)));
  list("running", run.running.toSorted((a, b) => a.since - b.since).map(({ test, since, host }) =>
    row("running", clock(news.seconds - since), test.name, element("small", "", host ?? ""))));
  list("fixtures", news.fixtures.map(({ name, state, test }) =>
    row(...FIXTURE_LOOKS[state] ?? [state, state], name, element("q", "", test ? `for ${test}` : ""))));
  list("agents", news.agents.map(agentRow));
  list("failures", failureRows());
}

function agentRow({ name, slots }) {
  if (slots === undefined) return row("error", "lost", name);
  const busy = run.running.filter(({ host }) => host === name).length;
  return row("passed", "connected", name, element("small", "", `${busy} of ${slots} busy`));
}

function failureRows() {
  const rows = run.failures.slice(-FAILURES_SHOWN).reverse().map(([test, message]) =>
    row(test.status, test.status, reportLink(test.name), element("q", "", message)));
  const earlier = run.failures.length - rows.length;
  return earlier ? [...rows, element("div", "row quiet", `and ${number(earlier)} earlier`)] : rows;
}

async function fetchNews() {
  // From the origin, since fetch refuses an address with a password in it.
  const url = `${location.origin}${part("live").dataset.news}&key=${run.key}&seen=${run.seen}`;
  try {
    return await (await fetch(url, { signal: AbortSignal.timeout(60000) })).json();
  } catch {
    return { error: "The server doesn't answer. Trying again." };
  }
}

for (;;) {
  const news = await fetchNews();
  if (news.error) {
    say("No news of the run", `· ${news.error}`);
  } else {
    take(news);
    show(news);
  }
  await new Promise((resume) => setTimeout(resume, 500));
}
