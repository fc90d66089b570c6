<?xml version="1.0" encoding="UTF-8"?>
<!-- The page's look. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template name="style">
    <style>
:root { color-scheme: light dark; --page: #fff; --text: #1c2026; --quiet: #5c6470; --line: #dde1e6;
  --well: #f5f6f8; --green: #1a7f37; --red: #c8202b; --purple: #8a3fc4; --amber: #946200 }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --text: #e3e6ea; --quiet: #9aa3af; --line: #30363f; --well: #1d2128;
    --green: #4ac26b; --red: #ff7b72; --purple: #cf9bff; --amber: #e0b040 }
}
.passed { --status: var(--green) }
.failed { --status: var(--red) }
.error { --status: var(--purple) }
.skipped, .known-failure { --status: var(--amber) }
.excluded, .not-run { --status: var(--quiet) }
body { margin: 0 auto; padding: 2rem 1rem; max-width: 68rem; background: var(--page);
  color: var(--text); font: 15px/1.5 system-ui, sans-serif }
h1 { margin: 0; font-size: 1.7rem; line-height: 1.25 }
h2 { margin: 2rem 0 .5rem; font-size: 1.15rem }
h3 { margin: .9rem 0 .25rem; color: var(--quiet); font-size: .8rem }
h3::first-letter { text-transform: uppercase }
h3 span { font-weight: normal }
a { color: inherit }
code, pre { font: 13px/1.45 ui-monospace, Menlo, Consolas, monospace }
pre { margin: .4rem 0; padding: .55rem .75rem; max-height: 28rem; overflow: auto;
  border-radius: 6px; background: var(--well) }
pre.message, pre.command, pre.rerun { white-space: pre-wrap; overflow-wrap: anywhere }
pre.message { font-weight: 600 }
pre.rerun { user-select: all }
.diff * { display: block; text-decoration: none }
.diff del { color: var(--red) }
.diff ins { color: var(--green) }
.quiet, dt, q, small { color: var(--quiet) }
header p { margin: .25rem 0 1rem }
.bar { display: flex; gap: 2px; height: 10px; border-radius: 5px; overflow: hidden }
.bar i { min-width: 6px; background: var(--status) }
.counts { display: flex; flex-wrap: wrap; gap: .25rem 1.5rem; margin: .6rem 0; padding: 0; list-style: none }
.counts b { color: var(--status); font-size: 1.25rem }
.row { display: flex; gap: .6rem; align-items: baseline; padding: .3rem 0; border-top: 1px solid var(--line) }
.row em { flex: 0 0 6.5rem; color: var(--status); font-size: .8rem; font-style: normal; font-weight: 600 }
.row em::before { display: inline-block; width: 1em; content: "" }
summary.row em::before { content: "\25B8" }
[open] > summary.row em::before { content: "\25BE" }
.row b { font-weight: 500; overflow-wrap: anywhere }
.row q { flex: 1; min-width: 0; overflow: hidden; quotes: none; text-overflow: ellipsis; white-space: nowrap }
[open] > .row q { visibility: hidden }
.row small { margin-left: auto; white-space: nowrap; font-variant-numeric: tabular-nums }
mark { padding: 0 .45em; border: 1px solid var(--line); border-radius: 1em; background: none;
  color: var(--quiet); font-size: .75rem; white-space: nowrap }
summary { cursor: pointer }
summary.row:hover { background: var(--well) }
.group > summary { margin: 2rem 0 .5rem }
.group > summary h2 { display: inline }
.body { margin: 0 0 1rem .2rem; padding-left: .9rem; border-left: 3px solid var(--status) }
dl { display: grid; grid-template-columns: minmax(6.5rem, max-content) 1fr; gap: .1rem 1rem; margin: .6rem 0 }
.body dl { font-size: .85rem }
dd { margin: 0; min-width: 0; overflow-wrap: anywhere }
    </style>
  </xsl:template>
</xsl:stylesheet>
