/* <![CDATA[ */
// When each test ran, in one lane for each worker, and which tests were slowest.

const LANE = 20;
const MOST_LANES = 256;
const MOST_SLOWEST = 1000;
const LONGEST_PAUSE = 5;
// A start is recorded to the millisecond, so one test can seem to begin before the last has ended.
const ROUNDING = 0.0011;

/** Every attempt as {test, status, start, end, lane}, in seconds from the first, by host. */
function scheduleOf(tests) {
  const spans = [];
  for (const test of tests) {
    for (const { status, host, started, time } of [test, ...(test.attempts ?? [])]) {
      const start = Date.parse(started) / 1000;
      if (start) spans.push({ test, status, host, start, end: start + Number(time), lane: 0 });
    }
  }
  spans.sort((a, b) => a.start - b.start);
  const { length, paused } = closePauses(spans);
  const hosts = [...groupBy(spans, (span) => span.host ?? "")].sort((a, b) => byName(a[0], b[0]));
  const pack = ([name, own]) => ({ name, spans: own, lanes: packLanes(own, jobsOn(name)) });
  return { length, paused, hosts: hosts.map(pack) };
}

/** A resumed or merged run has hours with nothing in them, which would squeeze the rest. */
function closePauses(spans) {
  let [shift, length, paused] = [spans[0]?.start, 0, 0];
  for (const span of spans) {
    const pause = span.start - shift - length;
    if (pause > LONGEST_PAUSE) [shift, paused] = [shift + pause, paused + pause];
    span.start -= shift;
    span.end -= shift;
    length = Math.max(length, span.end);
  }
  return { length, paused };
}

function jobsOn(host) {
  const machines = [...document.querySelectorAll("#environment [data-jobs]")];
  return Number(machines.find(({ dataset }) => dataset.host === host)?.dataset.jobs ?? 0);
}

/** Results don't name the worker, so each span takes the lane that has been free longest. */
function packLanes(spans, jobs) {
  const ends = [];
  for (const span of spans) {
    const earliest = Math.min(...ends);
    const slack = ends.length < jobs ? 0 : ROUNDING;
    const free = earliest <= span.start + slack || ends.length === MOST_LANES;
    span.lane = free ? ends.indexOf(earliest) : ends.length;
    ends[span.lane] = Math.max(span.end, ends[span.lane] ?? 0);
  }
  return ends.length;
}

function timeline({ length, paused, hosts }, shown) {
  if (!length) return [make("p.empty", "No test has a start time.")];
  const chosen = new Set(shown);
  const ticks = [0, 1, 2, 3, 4].map((n) => make("small", n ? duration((length * n) / 4) : "0"));
  const charts = hosts.map((host) => [hostTitle(host, length), lanes(host, length, chosen)]);
  const note = paused > 0 && make("small", `without ${duration(paused)} when no test ran`);
  return [make("h2", "Workers", note), make("div.card.lanes", charts, make("div.axis", ticks))];
}

function hostTitle({ name, spans, lanes }, length) {
  const busy = spans.reduce((sum, span) => sum + span.end - span.start, 0) / lanes / length;
  const percent = Math.min(100, Math.round(busy * 100));
  return make("h3", name, make("small", `${counted(lanes, "worker")}, ${percent}% busy`));
}

/** A canvas, because 300,000 elements would be too many. */
function lanes(host, length, chosen) {
  const spanAt = ({ offsetX, offsetY }) => {
    const [lane, scale] = [Math.floor(offsetY / LANE), length / canvas.clientWidth];
    const [from, to] = [(offsetX - 2) * scale, (offsetX + 2) * scale];
    const near = host.spans.filter((s) => s.lane === lane && s.start <= to && s.end >= from);
    return near.find((span) => isFailure(span.status)) ?? near[near.length >> 1];
  };
  const canvas = make("canvas", {
    role: "img",
    "aria-label": `${counted(host.spans.length, "attempt")} in ${counted(host.lanes, "lane")}`,
    style: `height:${host.lanes * LANE}px`,
    onmousemove(event) {
      const span = spanAt(event);
      const about = span && `${words(span.status)}, ${duration(span.end - span.start)}`;
      canvas.title = span ? `${span.test.name}\n${about}` : "";
    },
    onclick(event) {
      const span = spanAt(event);
      if (span) location.hash = linkToTest(span.test);
    },
  });
  new ResizeObserver(() => paint(canvas, host.spans, length, chosen)).observe(canvas);
  return canvas;
}

function paint(canvas, spans, length, chosen) {
  const [pen, style] = [canvas.getContext("2d"), getComputedStyle(canvas)];
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const scale = canvas.clientWidth / length;
  const layers = groupBy(spans, (span) => (chosen.has(span.test) ? span.status : "line"));
  // Failures are painted last, and wide enough to see.
  for (const colour of ["line", ...STATUSES.toReversed()]) {
    pen.fillStyle = style.getPropertyValue(`--${colour}`);
    pen.globalAlpha = colour === "passed" ? 0.5 : 1;
    const painted = [];
    for (const { start, end, lane } of layers.get(colour) ?? []) {
      const left = Math.max(Math.round(start * scale), painted[lane] ?? 0);
      const wide = (end - start) * scale > 4;
      const least = Math.round(start * scale) + (isFailure(colour) ? 3 : 1);
      painted[lane] = Math.max(Math.round(end * scale) - wide, least, left);
      if (painted[lane] > left) pen.fillRect(left, lane * LANE + 2, painted[lane] - left, LANE - 4);
    }
  }
  pen.font = `11px ${style.fontFamily}`;
  const roomy = spans.filter((span) => (span.end - span.start) * scale > 40);
  for (const span of roomy) if (chosen.has(span.test)) nameBar(pen, span, scale, style);
}

/** Writes the test's name on its bar, with its folder if that fits. */
function nameBar(pen, { test, status, start, end, lane }, scale, style) {
  const fits = (text) => pen.measureText(text).width < (end - start) * scale - 10;
  const text = [test.name, test.name.slice(test.folder.length)].find(fits) ?? "";
  pen.fillStyle = style.getPropertyValue(status === "passed" ? "--text" : "--card");
  pen.fillText(text, start * scale + 5, lane * LANE + 14);
}

function slowest(tests, manyLabels) {
  // Sorting bare numbers is several times as quick as sorting the tests.
  const least = Float64Array.from(tests.map((test) => test.time)).sort().at(-MOST_SLOWEST) ?? 0;
  const timed = tests.filter((test) => test.time > 0 && test.time >= least);
  timed.sort((a, b) => b.time - a.time);
  const row = (test) => {
    const share = make("i", { style: `width:${(test.time / timed[0].time) * 100}%` });
    return testRow(test, manyLabels, false, make("div.gauge", share));
  };
  return timed.length ? [make("h2", "Slowest"), make("div.card", paged(timed, row, 15))] : [];
}
/* ]]> */
