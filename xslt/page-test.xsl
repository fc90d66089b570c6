<?xml version="1.0" encoding="UTF-8"?>
<!-- One test or fixture on the page. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:str="http://exslt.org/strings" exclude-result-prefixes="str">

  <xsl:template name="test">
    <xsl:param name="open" select="false()"/>
    <details class="test {@status}">
      <xsl:if test="$open"><xsl:attribute name="open"/></xsl:if>
      <summary class="row"><xsl:call-template name="heading"/></summary>
      <div class="body">
        <xsl:call-template name="evidence"/>
        <xsl:for-each select="attempt">
          <details class="test {@status}">
            <summary class="row">
              <em><xsl:value-of select="@status"/></em>
              <b>other attempt <xsl:value-of select="position()"/></b>
              <q><xsl:value-of select="substring(message, 1, 200)"/></q>
              <xsl:apply-templates select="@time"/>
            </summary>
            <div class="body"><xsl:call-template name="evidence"/></div>
          </details>
        </xsl:for-each>
      </div>
    </details>
  </xsl:template>

  <xsl:template name="heading">
    <em><xsl:value-of select="translate(@status, '-', ' ')"/></em>
    <b><xsl:value-of select="@name"/></b>
    <xsl:if test="@quarantined = 'true'"><mark>quarantine</mark></xsl:if>
    <xsl:if test="@test"><mark>for <xsl:value-of select="@test"/></mark></xsl:if>
    <xsl:if test="@bug"><mark>bug <xsl:value-of select="@bug"/></mark></xsl:if>
    <xsl:if test="leak"><mark>leak</mark></xsl:if>
    <xsl:if test="message"><q><xsl:value-of select="substring(message, 1, 200)"/></q></xsl:if>
    <xsl:apply-templates select="@time[../@started]"/>
  </xsl:template>

  <xsl:template match="@time">
    <small><xsl:value-of select="format-number(., '#,##0.000')"/> s</small>
  </xsl:template>

  <xsl:template name="evidence">
    <xsl:apply-templates select="message"/>
    <xsl:apply-templates select="diagnostics"/>
    <xsl:if test="subtest">
      <h3>Subtests</h3>
      <xsl:apply-templates select="subtest"/>
    </xsl:if>
    <xsl:apply-templates select="diff"/>
    <xsl:apply-templates select="stdout | stderr | log"/>
    <xsl:apply-templates select="command"/>
    <xsl:apply-templates select="rerun"/>
    <dl>
      <xsl:for-each select="@type | @keywords[. != ''] | @host[/results/environment/@agent] | @reason | @exit-status | @quarantine-reason | @folder">
        <dt><xsl:value-of select="translate(name(), '-', ' ')"/></dt>
        <dd><xsl:value-of select="."/></dd>
      </xsl:for-each>
      <xsl:for-each select="@start-time">
        <dt>started in</dt>
        <dd><xsl:value-of select="format-number(., '#,##0.000')"/> s</dd>
      </xsl:for-each>
      <xsl:if test="@cpu">
        <dt>used</dt>
        <dd><xsl:value-of select="concat(format-number(@cpu, '#,##0.000'), ' s of CPU, ', format-number(@memory div 1048576, '#,##0'), ' MiB')"/></dd>
      </xsl:if>
      <xsl:for-each select="leak">
        <dt>leaked</dt>
        <dd><code><xsl:value-of select="@command"/></code> (pid <xsl:value-of select="@pid"/>)</dd>
      </xsl:for-each>
      <xsl:apply-templates select="variable"/>
    </dl>
  </xsl:template>

  <xsl:template match="message"><pre class="message"><xsl:value-of select="."/></pre></xsl:template>

  <xsl:template match="diagnostics"><pre><xsl:value-of select="."/></pre></xsl:template>

  <xsl:template match="stdout | stderr | log | command | rerun">
    <h3>
      <xsl:value-of select="name()"/>
      <xsl:if test="@log">
        <span><xsl:value-of select="concat(' head and tail of ', format-number(@size, '#,##0'), ' bytes; more is in ', @log)"/></span>
      </xsl:if>
    </h3>
    <pre class="{name()}"><xsl:value-of select="."/></pre>
  </xsl:template>

  <xsl:template match="diff">
    <h3>Difference</h3>
    <pre class="diff">
      <xsl:for-each select="str:tokenize(., '&#10;')">
        <xsl:choose>
          <xsl:when test="starts-with(., '-')"><del><xsl:value-of select="."/></del></xsl:when>
          <xsl:when test="starts-with(., '+')"><ins><xsl:value-of select="."/></ins></xsl:when>
          <xsl:otherwise><span><xsl:value-of select="."/></span></xsl:otherwise>
        </xsl:choose>
      </xsl:for-each>
    </pre>
  </xsl:template>

  <xsl:template match="subtest">
    <div class="row {@status}">
      <em><xsl:value-of select="@status"/></em>
      <b><xsl:value-of select="@name"/></b>
      <xsl:apply-templates select="@time"/>
    </div>
    <xsl:apply-templates select="message | diagnostics"/>
  </xsl:template>

  <xsl:template match="variable">
    <dt><code><xsl:value-of select="@name"/></code></dt>
    <dd>
      <xsl:choose>
        <xsl:when test="@secret = 'true'"><i class="quiet">secret, not recorded</i></xsl:when>
        <xsl:otherwise><code><xsl:value-of select="."/></code></xsl:otherwise>
      </xsl:choose>
    </dd>
  </xsl:template>
</xsl:stylesheet>
