/* <![CDATA[ */
// Colours a unified diff, and marks what changed within each changed line.

function diffLines(text) {
  const lines = text.replace(/\n$/, "").split("\n");
  const drawn = [];
  for (let at = 0; at < lines.length; ) {
    if (isFileHeader(lines, at)) {
      drawn.push(make("span.quiet", lines[at++]), make("span.quiet", lines[at++]));
      continue;
    }
    const removed = runOf(lines, at, "-");
    const added = runOf(lines, at + removed.length, "+");
    const paired = removed.length === added.length;
    removed.forEach((line, n) => drawn.push(make("del", paired ? marked(line, added[n]) : line)));
    added.forEach((line, n) => drawn.push(make("ins", paired ? marked(line, removed[n]) : line)));
    at += removed.length + added.length;
    if (!removed.length && !added.length) {
      drawn.push(make(lines[at].startsWith("@@") ? "span.quiet" : "span", lines[at++] || " "));
    }
  }
  return drawn;
}

function isFileHeader(lines, at) {
  return ["--- ", "+++ ", "@@"].every((start, n) => lines[at + n]?.startsWith(start));
}

function runOf(lines, from, start) {
  let end = from;
  while (lines[end]?.startsWith(start)) end++;
  return lines.slice(from, end);
}

/** The line, with emphasis on what lies between the start and end that it shares with the other. */
function marked(line, otherLine) {
  const [own, other] = [[...line], [...otherLine]];
  const shortest = Math.min(own.length, other.length);
  let [head, tail] = [1, 0];
  while (head < shortest && own[head] === other[head]) head++;
  while (head + tail < shortest && own.at(-1 - tail) === other.at(-1 - tail)) tail++;
  if (head + tail === 1) return line;
  const piece = (from, to) => own.slice(from, to).join("");
  const end = own.length - tail;
  return [piece(0, head), make("b", piece(head, end)), piece(end)];
}
/* ]]> */
