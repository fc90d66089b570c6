/* <![CDATA[ */
// Builds elements and words numbers. Strings only ever become text nodes, never markup.

/** make("a.quiet", {href}, "text", child). An attribute named on... is a listener. */
function make(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const part of parts.flat(Infinity)) {
    if (part?.constructor === Object) setAttributes(element, part);
    else if (part) element.append(part);
  }
  return element;
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value);
  }
}

/** The first few items, and a button for more: drawing thousands at once would be slow. */
function paged(items, draw, first, from = 0) {
  const end = items.length - from <= first + 2 ? items.length : from + first;
  const drawn = items.slice(from, end).map((item, n) => draw(item, from + n));
  if (end === items.length) return drawn;
  const more = make("button.more", `Show more (${count(items.length - end)} left)`, {
    onclick() {
      const next = paged(items, draw, Math.max(first, 200), end);
      more.replaceWith(...next);
      next[0].querySelector("summary, a")?.focus({ preventScroll: true });
    },
  });
  return [...drawn, more];
}

function copyButton(label, text) {
  const button = make("button.small", label, {
    async onclick() {
      // The clipboard's own interface is missing on pages served over plain HTTP.
      const fill = (event) => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      };
      document.addEventListener("copy", fill);
      button.textContent = document.execCommand("copy") ? "Copied" : "Can't copy";
      document.removeEventListener("copy", fill);
      setTimeout(() => (button.textContent = label), 1500);
    },
  });
  return button;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

const byId = (id) => document.getElementById(id);
const sign = (status) => make(`i.sign.${status}`, { role: "img", title: status });
const words = (name) => name.replaceAll("-", " ");
const count = new Intl.NumberFormat("en").format;
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${Math.floor(seconds % 60)} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function size(bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  if (bytes < 1024 ** 2) return `${Math.round(bytes / 1024)} KiB`;
  return `${count(Math.round(bytes / 1024 ** 2))} MiB`;
}
/* ]]> */
