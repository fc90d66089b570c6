/* <![CDATA[ */
// Loads the tests: compressed from tonga (see tonga/results/packing.py), or plain from xsltproc.

const STATUSES = ["failed", "error", "not-run", "passed", "known-failure", "skipped", "excluded"];
const isFailure = (status) => status === "failed" || status === "error";
const isTrue = (value) => value === "true";
const tagOf = (element) => element.localName.replace(/^x-/, "");
const attribute = (element, name) => element.getAttribute(name) ?? "";
const childrenOf = (element, name) => [...element.children].filter((c) => tagOf(c) === name);
const textOf = (element, name) => childrenOf(element, name)[0]?.textContent ?? "";

/** A test as lists and filters see it. Its `details` gives its element, if the page has that. */
function testOf(field) {
  const [name, message] = [field("name"), field("message") ?? ""];
  return {
    name,
    message,
    folder: name.slice(0, name.split("#", 1)[0].lastIndexOf("/") + 1),
    text: `${name}\n${message}\n${field("bug")}`.toLowerCase(),
    status: field("status"),
    reason: field("reason"),
    type: field("type"),
    keywords: field("keywords"),
    label: field("label"),
    host: field("host"),
    bug: field("bug"),
    started: field("started"),
    time: Number(field("time")),
    flaky: isTrue(field("flaky")),
    quarantined: isTrue(field("quarantined")),
    carried: Boolean(field("run")),
    leak: Boolean(field("leak")),
    attempts: field("attempts"),
    details: null,
    cause: null,
    output: null,
  };
}

const loadTests = () => (byId("index") ? packedTests() : plainTests());

async function packedTests() {
  const index = JSON.parse(await unpack(byId("index")));
  const tests = index.name.map((_, place) => testOf((name) => index[name][place]));
  for (const chunk of document.querySelectorAll("[data-places]")) {
    let elements;
    chunk.dataset.places.split(" ").forEach((place, n) => {
      tests[place].details = async () => (await (elements ??= elementsIn(chunk)))[n];
    });
  }
  return tests;
}

async function elementsIn(chunk) {
  const xml = new DOMParser().parseFromString(await unpack(chunk), "text/xml");
  return [...xml.documentElement.children];
}

function unpack(element) {
  const stream = new Blob([bytesOf(element.textContent)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).text();
}

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  return bytes;
}

function plainTests() {
  const attributesOf = (part) =>
    Object.fromEntries([...part.attributes].map(({ name, value }) => [name, value]));
  return [...byId("data").content.children].map((element) => {
    const found = {
      message: textOf(element, "message").split("\n", 1)[0].slice(0, 200),
      leak: childrenOf(element, "leak").length,
      attempts: childrenOf(element, "attempt").map(attributesOf),
    };
    const test = testOf((name) => found[name] ?? attribute(element, name));
    test.details = async () => element;
    return test;
  });
}

/** Gives each test its whole text, for searching. */
async function loadOutput(tests) {
  const tags = ["message", "command", "stdout", "stderr", "diff", "diagnostics"];
  const selector = tags.map((tag) => `${tag}, x-${tag}`).join();
  for (const test of tests) {
    const parts = (await test.details?.())?.querySelectorAll(selector);
    const texts = [...(parts ?? [])].map((part) => part.textContent);
    test.output = [test.text, ...texts].join("\n").toLowerCase();
  }
}
/* ]]> */
