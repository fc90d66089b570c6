<?xml version="1.0" encoding="UTF-8"?>
<!-- The look that all of tonga's pages share. A status as a class sets the colour "status". -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template name="style">
    <style>
:root {
  color-scheme: light dark;
  --page: #f7f8fa; --card: #fff; --well: #f3f5f7; --line: #e0e4e9;
  --text: #1b2027; --quiet: #5d6673; --accent: #1f62d0;
  --passed: #1b7f4b; --failed: #cd2b35; --error: #8746c9; --skipped: #946500;
  --known-failure: #0f7689; --excluded: #68727f; --not-run: #4d5fa8;
  --mono: ui-monospace, "JetBrains Mono", Menlo, Consolas, monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #111418; --card: #191d23; --well: #12151a; --line: #2c323b;
    --text: #e2e6eb; --quiet: #98a2af; --accent: #7db0ff;
    --passed: #4cc186; --failed: #ff7f7a; --error: #c49bff; --skipped: #dfb14b;
    --known-failure: #56c0d4; --excluded: #8d97a4; --not-run: #96a6ee;
  }
}
.passed { --status: var(--passed); --sign: "\2713" }
.failed { --status: var(--failed); --sign: "\2715" }
.error { --status: var(--error); --sign: "!" }
.skipped { --status: var(--skipped); --sign: "\00BB" }
.known-failure { --status: var(--known-failure); --sign: "\2715" }
.excluded { --status: var(--excluded); --sign: "\2212" }
.not-run { --status: var(--not-run); --sign: "?" }

* { box-sizing: border-box }
[hidden] { display: none !important }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px }
body { margin: 0 auto; padding: 2rem 1.25rem 4rem; max-width: 80rem; background: var(--page);
  color: var(--text); font: 14px/1.5 Inter, system-ui, sans-serif }
h1 { margin: 0; font-size: 1.65rem; font-weight: 650; letter-spacing: -.02em; line-height: 1.25 }
h2 { margin: 1.75rem 0 .6rem; font-size: 1rem; font-weight: 600 }
h3 { margin: 1rem 0 .3rem; font-size: .8rem; font-weight: 600 }
header p { margin: .3rem 0 1rem }
a { color: var(--accent); text-decoration: none }
a:hover { text-decoration: underline }
.quiet, dt, q, small, th { color: var(--quiet) }
small { font-size: .78rem; font-variant-numeric: tabular-nums }
summary { cursor: pointer }
mark { padding: 0 .5em; border: 1px solid var(--line); border-radius: 1em; background: none;
  color: var(--quiet); font-size: .72rem; white-space: nowrap }
button, input, select { padding: .35rem .7rem; border: 1px solid var(--line); border-radius: 7px;
  background: var(--card); color: inherit; font: inherit }
button { cursor: pointer }
button:hover { border-color: var(--quiet) }

code, pre { font: 12.5px/1.55 var(--mono); font-variant-ligatures: none }
pre { margin: .3rem 0; padding: .55rem .75rem; max-height: 26rem; overflow: auto;
  border-radius: 7px; background: var(--well) }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: .2rem 1.5rem; margin: .6rem 0 }
dt, dd { margin: 0; min-width: 0; overflow-wrap: anywhere }
table { width: 100%; border-collapse: collapse }
th { font-size: .78rem; font-weight: 500; text-align: left }
th, td { padding: .45rem .9rem; vertical-align: baseline }
td { border-top: 1px solid var(--line) }
.card { margin: 0 0 .75rem; border: 1px solid var(--line); border-radius: 10px;
  background: var(--card); overflow: clip }

.bar { display: flex; gap: 2px; height: 8px; border-radius: 4px; overflow: hidden }
.bar i { min-width: 4px; background: var(--status) }
.counts { display: flex; flex-wrap: wrap; gap: .4rem 1.25rem; margin: .75rem 0; padding: 0;
  list-style: none }
.counts b { color: var(--status); font-weight: 650 }

.row { display: flex; gap: .6rem; align-items: baseline; padding: .45rem .9rem;
  border-top: 1px solid var(--line) }
.row em { flex: 0 0 6.5rem; color: var(--status); font-size: .8rem; font-style: normal;
  font-weight: 600 }
.row b { font-weight: 500; overflow-wrap: anywhere }
.row q { flex: 1; min-width: 0; overflow: hidden; font-size: .85rem; quotes: none;
  text-overflow: ellipsis; white-space: nowrap }
.row small { margin-left: auto; white-space: nowrap }
summary.row:hover { background: var(--well) }
    </style>
  </xsl:template>
</xsl:stylesheet>
