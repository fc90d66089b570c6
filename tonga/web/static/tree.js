// The tests as a tree of folders. Only open folders are drawn, and only what changed is redrawn.

import { ORDER, element, fillBar, number, reportLink, words } from "./elements.js";

const SHOWN_AT_ONCE = 200;
const OPEN_UP_TO = 40;
const GRAVEST_FIRST = ["failed", "error", "running", "waiting", "not-run", "passed", ...ORDER];

class Test {
  status = "waiting";

  constructor(name, parent) {
    Object.assign(this, { name, parent });
  }

  draw() {
    this.row = element("div", "", element("b"), element("em"));
    this.row.dataset.test = this.name;
    return this.row;
  }

  paint() {
    const [title, state] = this.row.children, link = reportLink(this.name);
    link.textContent = this.name.slice(this.parent.path.length);
    title.replaceChildren(link);
    state.textContent = this.status === "waiting" ? "" : words(this.status);
    this.row.className = `row ${this.status}`;
  }
}

class Folder {
  folders = new Map();
  tests = [];
  counts = Object.fromEntries(ORDER.map((status) => [status, 0]));
  total = 0;
  drawn = 0;

  constructor(path, parent) {
    Object.assign(this, { path, parent, depth: parent ? parent.depth + 1 : 0 });
  }

  get done() {
    return this.total - this.counts.waiting - this.counts.running - this.counts["not-run"];
  }

  below(name) {
    if (!this.folders.has(name)) this.folders.set(name, new Folder(`${this.path}${name}/`, this));
    return this.folders.get(name);
  }

  draw(opened) {
    const title = element("b", "", this.path.slice(this.parent.path.length));
    this.row = element("summary", "", title, element("div", "bar"), element("small"));
    this.row.dataset.folder = this.path;
    const details = element("details", "", this.row);
    const follow = () => {
      opened.set(this.path, details.open);
      if (details.open && !this.drawn) this.drawChildren(details, opened);
    };
    details.ontoggle = follow;
    details.open = opened.get(this.path) ?? opened.atFirst;
    if (details.open) follow();
    return details;
  }

  drawChildren(box, opened) {
    const children = [...this.folders.values(), ...this.tests];
    for (const child of children.slice(this.drawn, this.drawn += SHOWN_AT_ONCE)) {
      box.append(child.draw(opened));
      child.row.style.setProperty("--depth", this.depth);
      child.paint();
    }
    if (children.length <= this.drawn) return;
    const more = element("button", "", `Show more of ${number(children.length - this.drawn)}`);
    more.onclick = () => { more.remove(); this.drawChildren(box, opened); };
    box.append(more);
  }

  paint() {
    const [, bar, figure] = this.row.children;
    this.row.className = `row ${GRAVEST_FIRST.find((status) => this.counts[status])}`;
    fillBar(bar, this.counts);
    figure.textContent = `${number(this.done)} / ${number(this.total)}`;
  }
}

// The folders that the user has opened or closed, kept from one run to the next.
const opened = new Map();

export class Tree {
  root = new Folder("", null);
  changed = new Set();

  constructor(names, box) {
    this.tests = names.map((name) => this.add(name));
    opened.atFirst = names.length <= OPEN_UP_TO;
    box.replaceChildren();
    this.root.drawChildren(box, opened);
  }

  add(name) {
    const parts = name.split("#")[0].split("/").slice(0, -1);
    const test = new Test(name, parts.reduce((folder, part) => folder.below(part), this.root));
    test.parent.tests.push(test);
    for (let folder = test.parent; folder; folder = folder.parent) {
      folder.total += 1;
      folder.counts.waiting += 1;
    }
    return test;
  }

  set(test, status) {
    for (let folder = test.parent; folder; folder = folder.parent) {
      folder.counts[test.status] -= 1;
      folder.counts[status] += 1;
      this.changed.add(folder);
    }
    test.status = status;
    this.changed.add(test);
  }

  paint() {
    for (const each of this.changed) if (each.row) each.paint();
    this.changed.clear();
  }
}
