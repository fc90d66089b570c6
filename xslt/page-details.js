/* <![CDATA[ */
// Everything about one test, drawn from its element in the results.

// Browsers show these as mere pixels. SVG is left out because it can hold scripts.
const PICTURES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/avif"];
// Laying out more characters than this would stall the page.
const LONGEST_UNFOLDED = 500_000;

async function testDetails(test) {
  const element = await test.details?.();
  const link = linkToTest(test);
  const actions = make(
    "p.actions",
    !readState().test && make("a", { href: link }, "Show alone"),
    copyButton("Copy link", location.href.split("#")[0] + link),
  );
  if (element) return [evidence(element), attempts(element), actions];
  const note = "To keep this page small, this test's details are only in results.xml.";
  return [block("message", test.message), make("p.quiet", note), actions];
}

function evidence(element) {
  return [
    block("message", textOf(element, "message")),
    block("diagnostics", textOf(element, "diagnostics")),
    subtests(childrenOf(element, "subtest")),
    childrenOf(element, "diff").map(difference),
    childrenOf(element, "stdout").map((output) => stream(output, !textOf(element, "diff"))),
    childrenOf(element, "stderr").map((output) => stream(output, true)),
    attachments(childrenOf(element, "attachment")),
    [...childrenOf(element, "command"), ...childrenOf(element, "rerun")].map(command),
    facts(element),
  ];
}

const block = (kind, text) => text && make(`pre.${kind}`, text);
const heading = (title, note, ...rest) => make("h3", title, note && make("small", note), rest);

function difference(element) {
  const lines = diffLines(element.textContent);
  return [heading("difference", "− expected, + seen"), make("pre.diff", paged(lines, (line) => line, 2000))];
}

function stream(element, open) {
  const [log, bytes] = [attribute(element, "log"), Number(attribute(element, "size"))];
  const note = log && `head and tail of ${size(bytes)}; longer log: ${log}`;
  const tag = tagOf(element);
  const text = block(tag, coloured(element.textContent));
  open &&= element.textContent.length < LONGEST_UNFOLDED;
  return make("details.stream", { open }, make("summary", heading(tag, note)), text);
}

function command(element) {
  const [tag, text] = [tagOf(element), element.textContent];
  return [heading(tag, "", copyButton("Copy", text)), block(tag, text)];
}

function subtests(elements) {
  if (!elements.length) return [];
  const failed = (element) => isFailure(attribute(element, "status"));
  const [bad, good] = [elements.filter(failed), elements.filter((element) => !failed(element))];
  const draw = (element, n) => part(element, attribute(element, "name"), n < 3 && failed(element));
  const note = bad.length ? `${count(bad.length)} of ${count(elements.length)} failed` : "";
  return [heading("subtests", note), make("div.card", paged([...bad, ...good], draw, 10))];
}

function attempts(element) {
  const others = childrenOf(element, "attempt");
  const draw = (attempt, n) => part(attempt, `Attempt ${n + 1}`, false);
  if (!others.length) return [];
  return [heading("other attempts"), make("div.card", paged(others, draw, 10))];
}

/** A subtest or an attempt. */
function part(element, name, open) {
  const status = attribute(element, "status");
  const time = attribute(element, "time");
  const title = [
    sign(status),
    make("b", name),
    make("q", textOf(element, "message").slice(0, 200)),
    make("small", time && duration(Number(time))),
  ];
  if (!element.children.length) return make(`div.row.${status}`, title);
  return foldable(status, title, () => evidence(element), open);
}

/** A row that draws its body when it is first opened. */
function foldable(status, title, drawBody, open) {
  let body;
  const ontoggle = async () => (body ??= drawInto(details, drawBody));
  const details = make(`details.test.${status}`, { open, ontoggle }, make("summary.row", title));
  return details;
}

async function drawInto(details, drawBody) {
  details.append(make("div.body", await drawBody()));
}

function attachments(elements) {
  if (!elements.length) return [];
  return [heading("attachments"), make("div.attachments", elements.map(attachment))];
}

function attachment(element) {
  const [name, type, file] = ["name", "type", "file"].map((key) => attribute(element, key));
  const note = make("small", size(Number(attribute(element, "size"))), file && `, in ${file}`);
  if (file) return make("figure", make("figcaption", name, note));
  const content = element.textContent.replace(/\s/g, "");
  // Under its own type, a page or drawing opened in a new tab would run its scripts.
  const href = `data:application/octet-stream;base64,${content}`;
  const picture = PICTURES.includes(type) && make("img", {
    src: `data:${type};base64,${content}`,
    alt: name,
    onclick: () => picture.classList.toggle("whole"),
  });
  const link = make("a", { href, download: name }, name);
  return make("figure", picture, make("figcaption", link, note));
}

const FACTS = {
  type: String,
  keywords: String,
  label: String,
  host: String,
  reason: String,
  "exit-status": String,
  started: (time) => time.replace("T", " ").replace(/(\.\d+)?Z/, " UTC"),
  cpu: (seconds) => duration(Number(seconds)),
  memory: (bytes) => size(Number(bytes)),
  bug: String,
  "quarantine-reason": String,
  folder: String,
  run: (id) => `carried from ${id.slice(0, 8)}`,
};

function facts(element) {
  const known = Object.keys(FACTS).filter((name) => attribute(element, name));
  const pairs = [
    ...known.map((name) => [words(name), FACTS[name](attribute(element, name))]),
    ...childrenOf(element, "leak").map((leak) => [
      "leaked",
      `${attribute(leak, "command")} (pid ${attribute(leak, "pid")})`,
    ]),
    ...childrenOf(element, "variable").map((variable) => [
      attribute(variable, "name"),
      isTrue(attribute(variable, "secret")) ? "secret, not recorded" : variable.textContent,
    ]),
  ];
  const draw = ([name, value]) => make("div", make("dt", name), make("dd", value));
  return pairs.length > 0 && make("dl.inline", pairs.map(draw));
}
/* ]]> */
