<?xml version="1.0" encoding="UTF-8"?>
<!-- The page of tonga compare. Its input is made in tonga/results/comparison_page.py. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:include href="page-style.xsl"/>
  <xsl:output method="html" encoding="UTF-8" indent="no" doctype-system="about:legacy-compat"/>

  <xsl:template match="/comparison">
    <html lang="en">
      <head>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <meta http-equiv="Content-Security-Policy"
              content="default-src 'none'; style-src 'unsafe-inline'"/>
        <title><xsl:value-of select="@verdict"/> · tonga compare</title>
        <xsl:call-template name="style"/>
        <xsl:call-template name="comparison-style"/>
      </head>
      <body>
        <header>
          <h1>
            <xsl:if test="@well"><xsl:attribute name="class">well</xsl:attribute></xsl:if>
            <xsl:value-of select="@verdict"/>
          </h1>
          <dl><xsl:apply-templates select="old | new"/></dl>
          <xsl:for-each select="note"><p class="aside"><xsl:value-of select="@text"/></p></xsl:for-each>
        </header>
        <main>
          <xsl:if test="section"><xsl:call-template name="overview"/></xsl:if>
          <xsl:if test="not(section)"><p>Nothing changed.</p></xsl:if>
          <xsl:apply-templates select="section"/>
        </main>
      </body>
    </html>
  </xsl:template>

  <xsl:template match="comparison/old | comparison/new">
    <dt><xsl:value-of select="name()"/></dt>
    <dd>
      <code><xsl:value-of select="@path"/></code>
      <span class="quiet">
        <xsl:value-of select="concat(' · ', @tests, ' · ', translate(substring(@started, 1, 16), 'T', ' '), ' UTC')"/>
      </span>
    </dd>
  </xsl:template>

  <xsl:template name="headings">
    <xsl:param name="first"/>
    <thead>
      <tr>
        <th scope="col"><xsl:value-of select="$first"/></th>
        <xsl:for-each select="/comparison/label">
          <th scope="col">
            <xsl:value-of select="@name"/>
            <xsl:if test="@name = '' and last() > 1">no label</xsl:if>
            <xsl:if test="@name = '' and last() = 1">Results</xsl:if>
          </th>
        </xsl:for-each>
      </tr>
    </thead>
  </xsl:template>

  <xsl:template name="overview">
    <div class="card matrix" id="overview" tabindex="0">
      <table style="--labels: {count(label)}">
        <xsl:call-template name="headings"><xsl:with-param name="first" select="'Change'"/></xsl:call-template>
        <xsl:for-each select="section">
          <tr class="kind-{@kind}">
            <td><a href="#{@kind}"><xsl:value-of select="@title"/></a></td>
            <xsl:for-each select="count">
              <td>
                <xsl:if test="@value > 0"><b><xsl:value-of select="format-number(@value, '#,##0')"/></b></xsl:if>
                <xsl:if test="@value = 0"><span class="quiet">0</span></xsl:if>
              </td>
            </xsl:for-each>
          </tr>
        </xsl:for-each>
      </table>
    </div>
  </xsl:template>

  <xsl:template match="section">
    <section id="{@kind}" class="kind-{@kind}">
      <h2><xsl:value-of select="concat(@title, ' (', format-number(@total, '#,##0'), ')')"/></h2>
      <div class="card matrix" tabindex="0">
        <table style="--labels: {count(count)}">
          <xsl:call-template name="headings"><xsl:with-param name="first" select="'Test'"/></xsl:call-template>
          <xsl:for-each select="row">
            <tr><td><xsl:value-of select="@name"/></td><xsl:apply-templates select="cell"/></tr>
          </xsl:for-each>
        </table>
      </div>
      <xsl:if test="@more > 0">
        <p class="quiet">And <xsl:value-of select="format-number(@more, '#,##0')"/> more, which <code>tonga compare -v</code> lists.</p>
      </xsl:if>
    </section>
  </xsl:template>

  <xsl:template match="cell[not(*)]"><td/></xsl:template>

  <xsl:template match="cell">
    <td>
      <xsl:if test="@changed"><xsl:attribute name="class">changed</xsl:attribute></xsl:if>
      <xsl:choose>
        <xsl:when test="@changed and ../../@kind = 'slower'">
          <xsl:value-of select="format-number(old/@time, '#,##0.00')"/> s → <b><xsl:value-of select="format-number(new/@time, '#,##0.00')"/> s</b>
        </xsl:when>
        <xsl:when test="old/@status = new/@status"><xsl:apply-templates select="new"/></xsl:when>
        <xsl:otherwise>
          <xsl:apply-templates select="old"/>
          <xsl:if test="not(old)"><span class="quiet">absent</span></xsl:if>
          <xsl:text> → </xsl:text>
          <xsl:apply-templates select="new"/>
          <xsl:if test="not(new)"><span class="quiet">absent</span></xsl:if>
        </xsl:otherwise>
      </xsl:choose>
      <xsl:if test="new/@flaky"><xsl:text> </xsl:text><mark>flaky</mark></xsl:if>
      <xsl:if test="new/@quarantined"><xsl:text> </xsl:text><mark>in quarantine</mark></xsl:if>
      <xsl:if test="@changed and new/@cause != ''"><code><xsl:value-of select="new/@cause"/></code></xsl:if>
    </td>
  </xsl:template>

  <xsl:template match="cell/old | cell/new">
    <span class="outcome {@status}"><xsl:value-of select="translate(@status, '-', ' ')"/></span>
  </xsl:template>

  <xsl:template name="comparison-style">
    <style>
h1 { color: var(--failed) }
h1.well { color: var(--passed) }
header dl { margin-bottom: 1.25rem }
.aside { padding: .5rem .9rem; border-left: 3px solid var(--skipped); background: var(--card) }
.kind-new-failure { --tint: var(--failed) }
.kind-not-run, .kind-missing { --tint: var(--not-run) }
.kind-quarantined, .kind-silenced, .kind-flaky, .kind-slower { --tint: var(--skipped) }
.kind-still-failing, .kind-added { --tint: var(--excluded) }
.kind-fixed { --tint: var(--passed) }
.matrix { overflow-x: auto }
.matrix table { table-layout: fixed; min-width: calc(9rem + var(--labels) * 11rem) }
.matrix th:first-child { width: 30% }
.matrix th, .matrix td { overflow-wrap: anywhere }
.matrix b { color: var(--tint) }
.matrix code { display: block; color: var(--quiet) }
.changed { background: color-mix(in srgb, var(--tint) 8%, transparent) }
.outcome { color: var(--quiet) }
.changed .outcome { color: var(--status); font-weight: 600 }
@media (max-width: 44rem) {
  .matrix th:first-child { width: 8rem }
  #overview table { min-width: calc(8rem + var(--labels) * 4.5rem) }
}
    </style>
  </xsl:template>
</xsl:stylesheet>
