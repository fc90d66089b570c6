/* <![CDATA[ */
// The tree of folders, coloured by the statuses of the tests that pass the filters.

const newFolder = (name, path) => ({ name, path, children: new Map(), tally: {}, total: 0 });
const failuresIn = (folder) => (folder.tally.failed ?? 0) + (folder.tally.error ?? 0);
const byName = new Intl.Collator("en", { numeric: true }).compare;

function foldersOf(tests) {
  const root = newFolder("All tests", "");
  for (const [path, own] of groupBy(tests, (test) => test.folder)) {
    const chain = chainTo(root, path);
    for (const [status, { length }] of groupBy(own, (test) => test.status)) {
      for (const folder of chain) {
        folder.tally[status] = (folder.tally[status] ?? 0) + length;
        folder.total += length;
      }
    }
  }
  return root;
}

/** The folders from the root down to this path, made if they are new. */
function chainTo(root, path) {
  const chain = [root];
  for (const name of path.split("/").slice(0, -1)) {
    const { children, path: above } = chain.at(-1);
    if (!children.has(name)) children.set(name, newFolder(name, `${above}${name}/`));
    chain.push(children.get(name));
  }
  return chain;
}

function folderTree(tests, state) {
  return make("ul", folderItem(foldersOf(tests), state, true));
}

/** A folder is unfolded if it leads to the chosen one, or if its parent unfolds it. */
function folderItem(folder, state, unfolded) {
  const open = folder.children.size > 0 && (unfolded || `${state.folder}/`.startsWith(folder.path));
  const link = folderLink(folder, state, open);
  if (!open) return make("li", link);
  const children = [...folder.children.values()];
  children.sort((a, b) => !failuresIn(a) - !failuresIn(b) || byName(a.name, b.name));
  const worthSeeing = (child) => !folder.path && failuresIn(child) > 0 && child.children.size <= 8;
  const item = (child) => folderItem(joined(child, state), state, children.length === 1 || worthSeeing(child));
  return make("li", link, make("ul", paged(children, item, 40)));
}

/** Folders that hold only one other, as Java's do, share a row. The chosen one ends a row. */
function joined(folder, state) {
  const [child] = folder.children.values();
  if (child?.total !== folder.total || folder.path === `${state.folder}/`) return folder;
  return joined({ ...child, name: `${folder.name}/${child.name}` }, state);
}

function folderLink(folder, state, open) {
  const path = folder.path.slice(0, -1);
  const present = STATUSES.filter((status) => folder.tally[status]);
  const settings = {
    href: linkTo({ ...state, folder: path }),
    title: present.map((status) => `${count(folder.tally[status])} ${words(status)}`).join(", "),
    "data-folder": path,
    "aria-current": path === (state.folder ?? "") && "true",
    "aria-expanded": folder.children.size > 0 && String(open),
  };
  const share = (status) => make(`i.${status}`, { style: `flex-grow:${folder.tally[status]}` });
  return make(
    `a.${present[0] ?? "excluded"}`,
    settings,
    make("span", folder.name),
    failuresIn(folder) > 0 && make("small.tally", count(failuresIn(folder))),
    make("small", count(folder.total)),
    make("div.bar", present.map(share)),
  );
}
/* ]]> */
