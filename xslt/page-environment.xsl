<?xml version="1.0" encoding="UTF-8"?>
<!-- The page's account of where and how the tests ran. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <xsl:template match="environment">
    <section>
      <xsl:if test="not(@agent)"><xsl:attribute name="id">environment</xsl:attribute></xsl:if>
      <h2>Environment<xsl:for-each select="@agent"> of agent <xsl:value-of select="."/></xsl:for-each></h2>
      <dl>
        <xsl:if test="not(@agent)">
          <dt>command</dt>
          <dd><code><xsl:value-of select="../selection/command-line"/></code></dd>
        </xsl:if>
        <dt>host</dt>
        <dd><xsl:value-of select="host/@name"/></dd>
        <dt>system</dt>
        <dd>
          <xsl:value-of select="concat(os/@name, ' ', os/@release)"/>
          <xsl:for-each select="os/@distribution">, <xsl:value-of select="."/></xsl:for-each>
        </dd>
        <dt>hardware</dt>
        <dd>
          <xsl:value-of select="concat(cpu/@count, ' × ', cpu/@model, ' (', cpu/@arch, '), ')"/>
          <xsl:value-of select="concat(format-number(memory/@bytes div 1073741824, '#,##0.#'), ' GiB')"/>
        </dd>
        <dt>harness</dt>
        <dd>
          <xsl:value-of select="concat('tonga ', harness/@version, ' on Python ', harness/@python)"/>
          <xsl:value-of select="concat(', running ', harness/@jobs, ' at once')"/>
        </dd>
        <xsl:apply-templates select="suite"/>
      </dl>
    </section>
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
    <xsl:apply-templates select="variable"/>
  </xsl:template>
</xsl:stylesheet>
