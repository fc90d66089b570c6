// Small parts of the live view. Text only ever enters the page as text.

export const ORDER = [
  "passed", "failed", "error", "skipped", "known-failure", "excluded", "not-run", "running", "waiting",
];

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export const number = (count) => count.toLocaleString("en");
export const words = (status) => status.replace("-", " ");

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds)), minutes = Math.floor(whole / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return minutes ? `${minutes} min ${whole % 60} s` : `${whole} s`;
}

export function fillBar(bar, counts) {
  bar.replaceChildren(...ORDER.filter((status) => counts[status]).map((status) => {
    const part = element("i", status);
    part.style.flex = counts[status];
    return part;
  }));
}

export function reportLink(name) {
  const link = element("a", "", name);
  link.href = `${document.getElementById("report").href}#test=${encodeURIComponent(name)}`;
  return link;
}
