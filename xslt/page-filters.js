/* <![CDATA[ */
// The filters: their state, which lives in the URL after #, their controls, and what they let by.

const CHOICES = ["keyword", "type", "host", "label"];
const FILTERS = ["q", "output", "status", "reason", "folder", ...CHOICES];
const MARKS = ["flaky", "leak", "carried"];
const VIEWS = ["tests", "timeline", "fixtures", "exclusions", "environment"];

function readState() {
  const hash = location.hash.slice(1);
  return VIEWS.includes(hash) ? { view: hash } : Object.fromEntries(new URLSearchParams(hash));
}

function linkTo(state) {
  const pairs = Object.entries(state).filter(([, value]) => value);
  return `#${new URLSearchParams(pairs)}`.replaceAll("%2F", "/").replaceAll("%2C", ",");
}

const linkToTest = (test) => linkTo({ test: test.name, label: test.label });
const statusesIn = (state) => (state.status ? state.status.split(",") : []);

/** Typing replaces the history's last entry, so that Back doesn't undo it letter by letter. */
function change(changes, how = "pushState") {
  history[how](null, "", linkTo({ ...readState(), test: "", ...changes }));
  dispatchEvent(new Event("hashchange"));
}

/** Every filter but the folder, since the tree shows the other folders too. */
function matching(tests, state) {
  const conditions = [];
  const statuses = statusesIn(state);
  const marks = MARKS.filter((mark) => statuses.includes(mark));
  if (statuses.length) {
    conditions.push((test) => statuses.includes(test.status) || marks.some((mark) => test[mark]));
  }
  for (const name of ["reason", "type", "host", "label"]) {
    if (state[name]) conditions.push((test) => test[name] === state[name]);
  }
  if (state.keyword) conditions.push((test) => ` ${test.keywords} `.includes(` ${state.keyword} `));
  for (const word of state.q?.toLowerCase().match(/"[^"]+"|\S+/g) ?? []) {
    const wanted = word.replace(/^"(.+)"$/, "$1");
    conditions.push((test) => (state.output ? test.output : test.text).includes(wanted));
  }
  return conditions.reduce((left, condition) => left.filter(condition), tests);
}

function inFolder(tests, folder) {
  const prefix = `${folder}/`;
  return folder ? tests.filter((test) => test.folder.startsWith(prefix)) : tests;
}

function statusButtons(tests) {
  const byStatus = groupBy(tests, (test) => test.status);
  const numbers = [
    ...STATUSES.map((status) => [status, byStatus.get(status)?.length]),
    ...MARKS.map((mark) => [mark, tests.filter((test) => test[mark]).length]),
  ];
  return numbers.filter(([, number]) => number).map(([status, number]) => {
    const settings = { "data-status": status, onclick: () => toggleStatus(status) };
    const plural = number > 1 && ["error", "known-failure", "leak"].includes(status);
    const label = [make("b", count(number)), ` ${words(status)}`, plural && "s"];
    return make(`li.${status}`, make("button", settings, label));
  });
}

function toggleStatus(status) {
  const state = readState();
  const chosen = new Set(statusesIn(state));
  if (!chosen.delete(status)) chosen.add(status);
  change({ status: [...chosen].join(","), view: state.view === "timeline" ? state.view : "" });
}

function toolbar(tests) {
  const search = make("input", {
    type: "search",
    name: "q",
    placeholder: "Search names, messages",
    "aria-label": "Search",
    "aria-keyshortcuts": "/",
    oninput: () => change({ q: search.value }, "replaceState"),
  });
  const output = make("input", {
    type: "checkbox",
    name: "output",
    onchange: () => change({ output: output.checked && "1" }),
  });
  const clear = make("button", { id: "clear" }, "Clear", {
    onclick() {
      change(Object.fromEntries(FILTERS.map((name) => [name, ""])));
      search.focus();
    },
  });
  const menus = CHOICES.map((name) => menu(name, valuesOf(tests, name)));
  const settings = { id: "toolbar", role: "search" };
  return make("div", settings, search, make("label", output, "and output"), menus, clear);
}

function valuesOf(tests, name) {
  const field = name === "keyword" ? "keywords" : name;
  const values = [...new Set(tests.map((test) => test[field]))];
  if (name === "keyword") return [...new Set(values.flatMap((value) => value.split(" ")))];
  return values;
}

function menu(name, values) {
  const named = values.filter(Boolean).sort();
  if (!named.length || values.length < 2 || (name === "host" && named.length < 2)) return null;
  const options = named.map((value) => new Option(value, value));
  const settings = { name, "aria-label": name, onchange: () => change({ [name]: select.value }) };
  const select = make("select", settings, new Option(`Any ${name}`, ""), options);
  return select;
}

function showFilters(state) {
  for (const control of byId("toolbar").querySelectorAll("[name]")) {
    const value = state[control.name] ?? "";
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
    control.classList.toggle("chosen", Boolean(value));
  }
  for (const button of byId("counts").querySelectorAll("button")) {
    button.setAttribute("aria-pressed", statusesIn(state).includes(button.dataset.status));
  }
  byId("clear").hidden = !FILTERS.some((name) => state[name]);
}
/* ]]> */
