<?xml version="1.0" encoding="UTF-8"?>
<!-- A results file as one page that needs no script and no network. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:import href="page-style.xsl"/>
  <xsl:import href="page-test.xsl"/>
  <xsl:import href="page-environment.xsl"/>
  <xsl:output method="html" encoding="UTF-8" indent="no" doctype-system="about:legacy-compat"/>

  <!-- So many failures start unfolded, and so many other tests are listed unfolded. -->
  <xsl:variable name="open-failures" select="20"/>
  <xsl:variable name="open-rows" select="200"/>

  <xsl:variable name="summary" select="/results/summary"/>
  <xsl:variable name="failures" select="/results/test[@status='failed' or @status='error']"/>

  <xsl:template match="/results">
    <xsl:variable name="verdict"><xsl:call-template name="verdict"/></xsl:variable>
    <html lang="en">
      <head>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
        <title><xsl:value-of select="$verdict"/> - tonga</title>
        <xsl:call-template name="style"/>
      </head>
      <body>
        <header>
          <h1><xsl:value-of select="$verdict"/></h1>
          <xsl:call-template name="when-and-where"/>
          <xsl:apply-templates select="summary"/>
        </header>
        <main>
          <xsl:if test="$failures">
            <section id="failures">
              <h2>Failures</h2>
              <xsl:for-each select="$failures">
                <xsl:call-template name="test">
                  <xsl:with-param name="open" select="position() &lt;= $open-failures"/>
                </xsl:call-template>
              </xsl:for-each>
            </section>
          </xsl:if>
          <xsl:apply-templates select="environment"/>
          <xsl:call-template name="group">
            <xsl:with-param name="title" select="'Fixtures'"/>
            <xsl:with-param name="tests" select="fixture"/>
          </xsl:call-template>
          <xsl:call-template name="group">
            <xsl:with-param name="title" select="'Flaky'"/>
            <xsl:with-param name="tests" select="test[@status='passed' and @flaky='true']"/>
          </xsl:call-template>
          <xsl:call-template name="group">
            <xsl:with-param name="title" select="'Not run'"/>
            <xsl:with-param name="tests" select="test[@status='not-run']"/>
          </xsl:call-template>
          <xsl:call-template name="group">
            <xsl:with-param name="title" select="'Known failures'"/>
            <xsl:with-param name="tests" select="test[@status='known-failure']"/>
          </xsl:call-template>
          <xsl:call-template name="group">
            <xsl:with-param name="title" select="'Skipped and excluded'"/>
            <xsl:with-param name="tests" select="test[@status='skipped' or @status='excluded']"/>
          </xsl:call-template>
          <xsl:call-template name="group">
            <xsl:with-param name="title" select="'Passed'"/>
            <xsl:with-param name="tests" select="test[@status='passed' and not(@flaky='true')]"/>
          </xsl:call-template>
        </main>
      </body>
    </html>
  </xsl:template>

  <xsl:template name="verdict">
    <xsl:variable name="total" select="format-number($summary/@total, '#,##0')"/>
    <xsl:choose>
      <xsl:when test="$failures">
        <xsl:value-of select="concat(format-number(count($failures), '#,##0'), ' of ', $total, ' tests failed')"/>
        <xsl:if test="$summary/@error > 0"> or had an error</xsl:if>
      </xsl:when>
      <xsl:when test="$summary/@total = 1 and $summary/@passed = 1">The test passed</xsl:when>
      <xsl:when test="$summary/@total > 0 and $summary/@passed = $summary/@total">
        <xsl:value-of select="concat('All ', $total, ' tests passed')"/>
      </xsl:when>
      <xsl:otherwise>
        <xsl:value-of select="concat(format-number($summary/@passed, '#,##0'), ' of ', $total, ' tests passed, and none failed')"/>
      </xsl:otherwise>
    </xsl:choose>
    <xsl:if test="@complete = 'false'">; the run is incomplete</xsl:if>
  </xsl:template>

  <xsl:template name="when-and-where">
    <p class="quiet">
      <xsl:for-each select="selection/option[@name='label']"><b><xsl:value-of select="."/></b> · </xsl:for-each>
      <xsl:value-of select="concat(substring(@started, 1, 10), ' ', substring(@started, 12, 5), ' UTC · ')"/>
      <xsl:value-of select="concat(format-number(@time, '#,##0.0#'), ' s · ', environment/host/@name, ' · ')"/>
      <a href="#environment">environment</a>
    </p>
  </xsl:template>

  <xsl:template match="summary">
    <xsl:variable name="counts" select="@*[name() != 'total' and . > 0]"/>
    <div class="bar" aria-hidden="true">
      <xsl:for-each select="$counts"><i class="{name()}" style="flex-grow:{number(.)}"/></xsl:for-each>
    </div>
    <ul class="counts">
      <xsl:for-each select="$counts">
        <li class="{name()}">
          <b><xsl:value-of select="format-number(., '#,##0')"/></b>
          <xsl:value-of select="concat(' ', translate(name(), '-', ' '))"/>
        </li>
      </xsl:for-each>
    </ul>
  </xsl:template>

  <xsl:template name="group">
    <xsl:param name="title"/>
    <xsl:param name="tests"/>
    <xsl:variable name="few" select="count($tests) &lt;= $open-rows"/>
    <xsl:if test="$tests">
      <details class="group">
        <xsl:if test="$few"><xsl:attribute name="open"/></xsl:if>
        <summary><h2><xsl:value-of select="concat($title, ' (', format-number(count($tests), '#,##0'), ')')"/></h2></summary>
        <xsl:for-each select="$tests">
          <xsl:choose>
            <xsl:when test="* and ($few or @status != 'passed' or attempt or leak)"><xsl:call-template name="test"/></xsl:when>
            <xsl:otherwise><div class="row {@status}"><xsl:call-template name="heading"/></div></xsl:otherwise>
          </xsl:choose>
        </xsl:for-each>
      </details>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
