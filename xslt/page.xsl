<?xml version="1.0" encoding="UTF-8"?>
<!-- A results file as one page that needs no network. This file has its frame and summary. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:import href="page-style.xsl"/>
  <xsl:import href="page-layout.xsl"/>
  <xsl:import href="page-script.xsl"/>
  <xsl:import href="page-test.xsl"/>
  <xsl:import href="page-lists.xsl"/>
  <xsl:import href="page-environment.xsl"/>
  <xsl:output method="html" encoding="UTF-8" indent="no" doctype-system="about:legacy-compat"/>

  <!-- True if the caller adds the tests for the script itself, compressed. -->
  <xsl:param name="packed" select="false()"/>

  <xsl:variable name="summary" select="/results/summary"/>
  <xsl:variable name="failures" select="/results/test[@status = 'failed' or @status = 'error']"/>
  <xsl:variable name="first-label" select="string(/results/test[1]/@label)"/>
  <xsl:variable name="many-labels" select="boolean(/results/test[string(@label) != $first-label])"/>
  <xsl:variable name="exclusions"
                select="/results/test[@status = 'excluded' or @quarantined = 'true']"/>

  <xsl:template match="/results">
    <xsl:variable name="verdict"><xsl:call-template name="verdict"/></xsl:variable>
    <html lang="en">
      <head>
        <meta http-equiv="Content-Security-Policy">
          <xsl:attribute name="content">
            <xsl:text>default-src 'none'; script-src 'unsafe-inline'; </xsl:text>
            <xsl:text>style-src 'unsafe-inline'; img-src data:; </xsl:text>
            <xsl:text>base-uri 'none'; form-action 'none'</xsl:text>
          </xsl:attribute>
        </meta>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <link rel="icon" href="data:,"/>
        <xsl:call-template name="script"/>
        <title><xsl:value-of select="$verdict"/> - tonga</title>
        <xsl:call-template name="style"/>
        <xsl:call-template name="layout"/>
      </head>
      <body>
        <header>
          <h1><xsl:value-of select="$verdict"/></h1>
          <xsl:call-template name="when-and-where"/>
          <xsl:for-each select="missing">
            <p class="missing not-run"><xsl:value-of select="."/></p>
          </xsl:for-each>
          <xsl:apply-templates select="summary/@carried"/>
          <xsl:apply-templates select="summary"/>
          <xsl:call-template name="views"/>
        </header>
        <main>
          <xsl:call-template name="failures"/>
          <xsl:call-template name="fixtures"/>
          <xsl:call-template name="exclusions"/>
          <xsl:call-template name="environments"/>
        </main>
        <xsl:if test="not($packed)"><xsl:call-template name="data"/></xsl:if>
      </body>
    </html>
  </xsl:template>

  <xsl:template name="verdict">
    <xsl:variable name="total" select="format-number($summary/@total, '#,##0')"/>
    <xsl:choose>
      <xsl:when test="$failures and $summary/@total = 1">
        <xsl:if test="$summary/@error = 0">The test failed</xsl:if>
        <xsl:if test="$summary/@error > 0">The test had an error</xsl:if>
      </xsl:when>
      <xsl:when test="$failures">
        <xsl:value-of select="format-number(count($failures), '#,##0')"/>
        <xsl:value-of select="concat(' of ', $total, ' tests failed')"/>
        <xsl:if test="$summary/@error > 0"> or had an error</xsl:if>
      </xsl:when>
      <xsl:when test="$summary/@total = 0">No test ran</xsl:when>
      <xsl:when test="$summary/@total = 1 and $summary/@passed = 1">The test passed</xsl:when>
      <xsl:when test="$summary/@passed = $summary/@total">
        <xsl:value-of select="concat('All ', $total, ' tests passed')"/>
      </xsl:when>
      <xsl:otherwise>
        <xsl:value-of select="format-number($summary/@passed, '#,##0')"/>
        <xsl:value-of select="concat(' of ', $total, ' tests passed, and none failed')"/>
      </xsl:otherwise>
    </xsl:choose>
    <xsl:if test="@complete = 'false'">; the run is incomplete</xsl:if>
  </xsl:template>

  <xsl:template name="when-and-where">
    <xsl:variable name="labels" select="selection/option[@name = 'label']"/>
    <xsl:variable name="hosts" select="environment/host/@name"/>
    <xsl:variable name="quarantined" select="count($exclusions[@status = 'failed'
                                                               or @status = 'error'])"/>
    <p class="quiet">
      <xsl:for-each select="$labels[not(. = ../preceding-sibling::*/option[@name = 'label'])]">
        <b><xsl:value-of select="."/></b><xsl:text> · </xsl:text>
      </xsl:for-each>
      <xsl:apply-templates select="@started" mode="moment"/>
      <xsl:text> · took </xsl:text>
      <xsl:apply-templates select="@time" mode="duration"/>
      <xsl:if test="$hosts"><xsl:value-of select="concat(' on ', $hosts)"/></xsl:if>
      <xsl:if test="$hosts != string($hosts)"> and others</xsl:if>
      <xsl:for-each select="(environment/suite/@revision)[1]">
        <xsl:text> · revision </xsl:text><code><xsl:value-of select="substring(., 1, 10)"/></code>
      </xsl:for-each>
      <xsl:if test="$quarantined">
        <xsl:value-of select="concat(' · ', $quarantined, ' of the failures in quarantine')"/>
      </xsl:if>
    </p>
  </xsl:template>

  <xsl:template match="@carried">
    <p class="missing skipped" id="carried">
      <xsl:value-of select="concat(format-number(., '#,##0'), ' of these tests')"/>
      <xsl:text> did not run again. The results are carried from </xsl:text>
      <xsl:for-each select="/results/earlier-run[@id = /results/test/@run]">
        <xsl:if test="position() > 1"> and </xsl:if>
        <xsl:text>the run of </xsl:text>
        <xsl:apply-templates select="@started" mode="moment"/>
        <xsl:for-each select="@revision">
          <xsl:text> at revision </xsl:text><code><xsl:value-of select="substring(., 1, 10)"/></code>
        </xsl:for-each>
      </xsl:for-each>
    </p>
  </xsl:template>

  <xsl:template match="@*" mode="moment">
    <xsl:value-of select="concat(substring(., 1, 10), ' ', substring(., 12, 5))"/>
    <xsl:if test="contains(., 'Z')"> UTC</xsl:if>
  </xsl:template>

  <xsl:template match="summary">
    <xsl:variable name="counts" select="@*[name() != 'total' and name() != 'carried' and . > 0]"/>
    <div class="bar" aria-hidden="true">
      <xsl:for-each select="$counts">
        <i class="{name()}" style="flex-grow:{number(.)}"/>
      </xsl:for-each>
    </div>
    <ul class="counts" id="counts">
      <xsl:for-each select="$counts">
        <li class="{name()}">
          <b><xsl:value-of select="format-number(., '#,##0')"/></b>
          <xsl:value-of select="concat(' ', translate(name(), '-', ' '))"/>
          <xsl:if test=". > 1 and (name() = 'error' or name() = 'known-failure')">s</xsl:if>
        </li>
      </xsl:for-each>
    </ul>
  </xsl:template>

  <xsl:template name="views">
    <nav id="views" aria-label="Views">
      <a href="#failures" data-view="tests">Tests</a>
      <a href="#timeline" class="scripted-only">Timeline</a>
      <xsl:if test="fixture">
        <a href="#fixtures">
          <xsl:text>Fixtures</xsl:text>
          <xsl:variable name="broken" select="fixture[@status = 'failed' or @status = 'error']"/>
          <xsl:if test="$broken">
            <small class="failed tally"><xsl:value-of select="count($broken)"/></small>
          </xsl:if>
        </a>
      </xsl:if>
      <xsl:if test="$exclusions"><a href="#exclusions">Exclusions</a></xsl:if>
      <a href="#environment">Environment</a>
    </nav>
  </xsl:template>
</xsl:stylesheet>
