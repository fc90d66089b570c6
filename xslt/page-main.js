/* <![CDATA[ */
// Starts the page, shows what the URL asks for, and listens to the keyboard.

// Set before the body is read, so that the view for readers without a script never flashes by.
document.documentElement.className = "scripted";
addEventListener("DOMContentLoaded", () => start().catch(giveUp));

async function start() {
  const tests = await loadTests();
  const run = { tests, manyLabels: valuesOf(tests, "label").length > 1 };
  addFrame(tests);
  addEventListener("hashchange", () => show(run));
  addEventListener("keydown", onKey);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => show(run));
  await show(run);
}

function giveUp(problem) {
  document.documentElement.className = "";
  byId("failures").prepend(make("p.empty", `This browser can't show every test: ${problem}`));
  throw problem;
}

function addFrame(tests) {
  const folders = make(
    "details",
    { id: "folders", open: matchMedia("(min-width: 56rem)").matches },
    make("summary", "Folders"),
    make("nav", { id: "tree", "aria-label": "Folders" }),
  );
  const list = make("div", { id: "list" });
  byId("counts").replaceChildren(...statusButtons(tests));
  byId("failures").before(
    toolbar(tests),
    make("p.quiet", { id: "found", role: "status" }),
    make("section", { id: "tests" }, tests.some((test) => test.folder) && folders, list),
    make("section", { id: "timeline" }),
    make("section", { id: "test" }),
  );
}

const fill = (id, ...parts) => byId(id)?.replaceChildren(make("div", parts));

async function show(run) {
  if (readState().output) {
    byId("found").textContent = "Reading the output…";
    await (run.output ??= loadOutput(run.tests));
  }
  const state = readState();
  const asked = VIEWS.includes(state.view) && byId(state.view) ? state.view : "tests";
  const view = state.test ? "test" : asked;
  const filtered = view === "tests" || view === "timeline";
  showView(view, state);
  showFilters(state);
  byId("toolbar").hidden = byId("found").hidden = !filtered;
  if (filtered) showMatches(run, view, state);
  if (view === "test") {
    fill("test", oneTest(run.tests, state));
    scrollTo(0, 0);
  }
}

function showView(view, state) {
  for (const section of document.querySelectorAll("main > section")) {
    section.classList.toggle("shown", section.id === view);
  }
  for (const link of byId("views").children) {
    const name = (link.dataset.view ??= link.hash.slice(1));
    link.href = linkTo({ ...state, test: "", view: name !== "tests" && name });
    link.setAttribute("aria-current", name === (view === "test" ? "tests" : view));
  }
}

function showMatches(run, view, state) {
  const found = matching(run.tests, state);
  const shown = inFolder(found, state.folder);
  byId("found").textContent = foundText(run.tests, shown, state);
  if (view === "timeline") {
    run.schedule ??= scheduleOf(run.tests);
    return fill("timeline", timeline(run.schedule, shown), slowest(shown, run.manyLabels));
  }
  const inTree = byId("tree")?.contains(document.activeElement);
  fill("tree", folderTree(found, state));
  fill("list", testList(shown, run.manyLabels));
  if (inTree) byId("tree").querySelector("[aria-current]")?.focus();
}

function foundText(tests, shown, state) {
  if (!FILTERS.some((name) => state[name])) return "";
  const unread = state.output ? tests.filter((test) => !test.details).length : 0;
  return [
    `${count(shown.length)} of ${counted(tests.length, "test")}`,
    state.reason ? `, with the reason ${state.reason}` : "",
    state.folder ? `, in ${state.folder}` : "",
    unread ? `. This page lacks the output of ${counted(unread, "test")}.` : "",
  ].join("");
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const typing = event.target.matches("input[type=search], select");
  if (typing && event.key === "Enter" && event.target.name === "q") step(1);
  else if (typing) return;
  else if (event.key === "/") byId("toolbar").querySelector("input").focus();
  else if (event.key === "j") step(1);
  else if (event.key === "k") step(-1);
  else return;
  event.preventDefault();
}

/** Moves to the next or previous row. */
function step(by) {
  const all = document.querySelectorAll(".shown :is(summary.row, .card > .more)");
  const rows = [...all].filter((row) => row.checkVisibility());
  const at = rows.indexOf(document.activeElement);
  rows[at < 0 ? 0 : at + by]?.focus();
}
/* ]]> */
