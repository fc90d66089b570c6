<?xml version="1.0" encoding="UTF-8"?>
<!-- The page's account of what was asked for, and of where and how the tests ran. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <xsl:template name="environments">
    <section id="environment">
      <h2>Selection</h2>
      <xsl:apply-templates select="selection"/>
      <h2>Machines</h2>
      <xsl:apply-templates select="environment"/>
    </section>
  </xsl:template>

  <xsl:template match="selection">
    <dl class="card facts">
      <dt>command</dt>
      <dd><code><xsl:value-of select="command-line"/></code></dd>
      <xsl:for-each select="list | option">
        <dt><xsl:value-of select="@name"/><xsl:if test="self::list">list</xsl:if></dt>
        <dd><code><xsl:value-of select="."/></code></dd>
      </xsl:for-each>
    </dl>
  </xsl:template>

  <xsl:template match="environment">
    <details class="card" data-host="{(@agent | host/@name)[1]}" data-jobs="{harness/@jobs}">
      <xsl:if test="position() &lt;= 4"><xsl:attribute name="open"/></xsl:if>
      <summary class="row">
        <b><xsl:value-of select="host/@name"/></b>
        <xsl:if test="@agent"><mark>agent <xsl:value-of select="@agent"/></mark></xsl:if>
      </summary>
      <dl class="facts">
        <dt>system</dt>
        <dd>
          <xsl:value-of select="concat(os/@name, ' ', os/@release)"/>
          <xsl:for-each select="os/@distribution">, <xsl:value-of select="."/></xsl:for-each>
        </dd>
        <dt>hardware</dt>
        <dd>
          <xsl:value-of select="concat(cpu/@count, ' × ', cpu/@model, ' (', cpu/@arch, ')')"/>
          <xsl:for-each select="memory/@bytes">
            <xsl:variable name="size" select="format-number(. div 1073741824, '#,##0.#')"/>
            <xsl:value-of select="concat(', ', $size, ' GiB')"/>
          </xsl:for-each>
        </dd>
        <dt>harness</dt>
        <dd>
          <xsl:value-of select="concat('tonga ', harness/@version)"/>
          <xsl:value-of select="concat(' on Python ', harness/@python)"/>
          <xsl:value-of select="concat(', running ', harness/@jobs, ' at once')"/>
        </dd>
        <xsl:apply-templates select="suite"/>
      </dl>
    </details>
  </xsl:template>

  <xsl:template match="suite">
    <dt>suite</dt>
    <dd><code><xsl:value-of select="@root"/></code></dd>
    <xsl:for-each select="@revision">
      <dt>revision</dt>
      <dd><code><xsl:value-of select="."/></code></dd>
    </xsl:for-each>
    <xsl:for-each select="vm">
      <dt><xsl:value-of select="@name"/></dt>
      <dd>
        <xsl:value-of select="concat(@version, ' ', @vendor, ' ')"/>
        <code class="quiet"><xsl:value-of select="@path"/></code>
      </dd>
    </xsl:for-each>
    <xsl:variable name="answers" select="answer"/>
    <xsl:for-each select="variable">
      <xsl:if test="not($answers[@name = current()/@name] = .)">
        <xsl:apply-templates select="."/>
      </xsl:if>
    </xsl:for-each>
    <xsl:apply-templates select="$answers"/>
  </xsl:template>

  <xsl:template match="answer">
    <dt><xsl:value-of select="@question"/></dt>
    <dd>
      <xsl:call-template name="value"/>
      <xsl:text> </xsl:text>
      <mark><xsl:value-of select="@name"/></mark>
    </dd>
  </xsl:template>
</xsl:stylesheet>
