<?xml version="1.0" encoding="UTF-8"?>
<!-- What the results page adds to the shared look. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template name="layout">
    <style>
/* Views. Without a script, they follow each other down the page. */
html { background: var(--page) }
html:not(.scripted) .scripted-only, .scripted main > section:not(.shown) { display: none }
#views { display: flex; gap: 1.5rem; margin: 1.1rem 0 1rem; overflow-x: auto;
  box-shadow: inset 0 -1px var(--line) }
#views a { padding: .5rem 0; color: var(--quiet); font-weight: 500; white-space: nowrap }
#views a:hover { color: var(--text); text-decoration: none }
#views [aria-current=true] { color: var(--text); box-shadow: inset 0 -2px var(--text) }
#views .tally { margin-left: .4rem }
:is(h2, h3, figcaption) small { margin-left: .6rem; font-weight: 400; letter-spacing: 0 }
.tally { padding: 0 .45em; border-radius: 1em; color: var(--status); font-weight: 600;
  background: color-mix(in srgb, var(--status) 12%, transparent) }
.missing { padding: .4rem .75rem; border-left: 3px solid var(--status); overflow-wrap: anywhere;
  background: color-mix(in srgb, var(--status) 9%, transparent) }
header p { overflow-wrap: anywhere }
.empty { padding: 3rem 1rem; color: var(--quiet); text-align: center; overflow-wrap: anywhere }

/* Filters */
.flaky, .leak, .carried { --status: var(--skipped) }
header .bar :is(.failed, .error, .not-run) { order: -1 }
.scripted .counts { gap: .4rem }
.counts button { padding: .2rem .75rem; border-radius: 2rem }
.counts [aria-pressed=true] { border-color: var(--status);
  background: color-mix(in srgb, var(--status) 14%, var(--card)) }
#toolbar { display: flex; flex-wrap: wrap; gap: .5rem; align-items: center }
#toolbar [type=search] { flex: 1 1 12rem; min-width: 0 }
#toolbar label { display: flex; gap: .2rem; margin-right: .75rem; color: var(--quiet) }
#toolbar select { max-width: 11rem }
#toolbar .chosen { border-color: var(--accent) }
#found { margin: .6rem 0 0 }
#found:empty { margin: 0 }

/* Folders */
#tests.shown { display: flex; gap: 1.5rem; align-items: start }
#list { flex: 1; min-width: 0 }
#list h2:first-child, #folders > summary { margin: 1.25rem 0 .6rem }
#folders { position: sticky; top: 0; flex: 0 0 16.5rem; min-width: 0; max-height: 100vh;
  overflow-y: auto }
#folders > summary { font-size: 1rem; font-weight: 600 }
#folders > summary::marker { color: var(--quiet); font-size: .7em }
#tree ul { margin: 0; padding: 0; list-style: none }
#tree ul ul { margin-left: .75rem }
#tree a { display: flex; gap: .4rem; align-items: center; padding: .22rem .5rem;
  border-radius: 6px; color: inherit; text-decoration: none }
#tree a::before { flex: none; width: 5px; height: 5px; margin-right: .15rem; content: "" }
#tree [aria-expanded]::before { border: solid var(--quiet); border-width: 0 1.5px 1.5px 0;
  rotate: -45deg }
#tree [aria-expanded=true]::before { rotate: 45deg }
#tree a:hover, #tree [aria-current] { background: color-mix(in srgb, var(--line) 60%, transparent) }
#tree [aria-current] { font-weight: 600 }
#tree span { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
#tree small:not(.tally) { min-width: 1.7rem; font-weight: 400; text-align: right }
#tree .bar { flex: 0 0 2.5rem; gap: 1px; height: 5px }

/* Rows */
#list .card { content-visibility: auto; contain-intrinsic-size: auto 12rem }
.row mark { max-width: 14rem; overflow: hidden; text-overflow: ellipsis }
.sign { display: inline-block; flex: none; width: 16px; height: 16px; border-radius: 50%;
  background: color-mix(in srgb, var(--status) 15%, transparent); color: var(--status);
  font: 700 10px/16px Inter, system-ui, sans-serif; text-align: center; translate: 0 -1px }
.sign::before { content: var(--sign) }
:is(.failed, .error) > :is(.row, td) > .sign, .row:is(.failed, .error) > .sign,
.sign:is(.failed, .error) { background: var(--status); color: var(--card) }
.card > :first-child > .row, .card > .row:first-child { border-top: 0 }
.row b .quiet { font-weight: 400 }
[open] > .row q { visibility: hidden }
.reasons { display: flex; flex-wrap: wrap; gap: .1rem 1.1rem; margin: 0 0 .7rem; font-size: .85rem }
.reasons a { color: inherit }
.reasons b { color: var(--status) }
.cause > h3 { display: flex; gap: .75rem; align-items: baseline; margin: 0; padding: .55rem .9rem;
  background: color-mix(in srgb, var(--status) 6%, transparent); font-size: .9rem }
.cause > h3 span { flex: none; color: var(--status) }
.cause > h3 span::first-letter, .body h3::first-letter { text-transform: uppercase }
.cause > h3 code { min-width: 0; overflow-wrap: anywhere }
.cause > h3 small { flex: none; margin-left: auto }
.more { display: block; width: 100%; padding: .45rem .9rem .45rem 2.5rem; border: 0;
  background: none; color: var(--accent); font-size: .85rem; text-align: left }
.card > .more { border-top: 1px solid var(--line); border-radius: 0 }
td { overflow-wrap: anywhere }
td:nth-child(2) { min-width: 6.5rem }

/* One test */
.body { padding: 0 .9rem .75rem 2.5rem }
.body h3 { margin: .8rem 0 .25rem }
.stream > summary { margin-top: .8rem; color: var(--quiet); font-size: .7rem }
.stream > summary h3 { display: inline-block; margin: 0; color: var(--text) }
.actions > :first-child { margin-left: 0 }
.body .card { margin: 0; border-radius: 7px }
.body .row { padding-block: .3rem }
pre.message, pre.command, pre.rerun { white-space: pre-wrap; overflow-wrap: anywhere }
pre.message { background: color-mix(in srgb, var(--status) 9%, transparent) }
pre.rerun { user-select: all }
.diff { display: grid; padding-inline: 0 }
.diff > * { padding: 0 .75rem; text-decoration: none }
.diff del { --status: var(--failed) }
.diff ins { --status: var(--passed) }
.diff :is(del, ins) { background: color-mix(in srgb, var(--status) 12%, transparent) }
.diff b { background: color-mix(in srgb, var(--status) 28%, transparent); font-weight: inherit }
button.small { margin-left: .6rem; padding: 0 .5rem; color: var(--quiet); font-size: .75rem;
  font-weight: 400 }
dl.inline { display: flex; flex-wrap: wrap; gap: .1rem 1.1rem; margin: .75rem 0 0;
  font-size: .78rem }
dl.inline div { display: flex; gap: .35rem; min-width: 0 }
dl.inline dt { flex: none }
.actions { margin: .6rem 0 0; font-size: .78rem }
.attachments { display: flex; flex-wrap: wrap; gap: .5rem 1.5rem; align-items: end }
figure { max-width: 100%; margin: 0; overflow-wrap: anywhere }
figure img { display: block; max-width: 100%; max-height: 16rem; border: 1px solid var(--line);
  border-radius: 7px; cursor: zoom-in }
figure .whole { max-height: none; cursor: zoom-out }

/* Timeline and environment */
.lanes { padding: 0 .9rem .5rem }
canvas { display: block; width: 100%; cursor: pointer }
.axis { display: flex; margin-top: .4rem; border-top: 1px solid var(--line) }
.axis small { flex: 2; text-align: center }
.axis :first-child { flex: 1; text-align: left }
.axis :last-child { flex: 1; text-align: right; white-space: nowrap }
.gauge { flex: 0 0 30%; margin-left: auto }
.gauge i { display: block; height: 6px; border-radius: 3px; background: var(--status); opacity: .6 }
.gauge + small { flex: 0 0 4.75rem; margin: 0; text-align: right }
.facts { grid-template-columns: min(14rem, 35%) 1fr; margin-top: 0; padding: .7rem .9rem }
.row + .facts { margin: 0; border-top: 1px solid var(--line) }

@media (min-width: 56.01rem) {
  html { scrollbar-gutter: stable }
  #folders[open] > summary { list-style: none }
}
@media (max-width: 56rem) {
  body { padding: 1.25rem .75rem 3rem }
  h1 { font-size: 1.3rem }
  #views { flex-wrap: wrap; gap: 0 .7rem; margin-top: .6rem; font-size: .8rem }
  #views .tally { margin-left: .2rem }
  .counts button { padding: .2rem .6rem; font-size: .8rem }
  .facts { display: block }
  .facts dt { margin-top: .4rem; font-size: .78rem }
  th, td { padding-inline: .5rem }
  td:nth-child(2) { min-width: 4rem }
  #toolbar select { flex: 1 1 40%; max-width: none; min-width: 0 }
  #toolbar :is(input, select) { font-size: 16px }
  #tests.shown { display: block }
  #folders { position: static; max-height: none }
  .row, .cause > h3 { flex-wrap: wrap; row-gap: 0 }
  .row b { flex: 1 1 50% }
  .row q, .cause > h3 code { flex-basis: 100%; order: 1 }
  .row q { padding-left: 1.6rem }
  [open] > .row q, .gauge { display: none }
  .body { padding-left: .9rem }
}
@media print {
  #views, #toolbar, #folders, .actions, button.small { display: none }
  #list .card { content-visibility: visible }
  pre { max-height: none; white-space: pre-wrap }
}
    </style>
  </xsl:template>
</xsl:stylesheet>
