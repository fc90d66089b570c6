<?xml version="1.0" encoding="UTF-8"?>
<!-- A fixture, or the gist of a failure for readers without a script. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <xsl:variable name="most-characters" select="4000"/>

  <xsl:template name="test">
    <xsl:param name="open"/>
    <details class="test {@status}">
      <xsl:if test="$open"><xsl:attribute name="open"/></xsl:if>
      <summary class="row"><xsl:call-template name="heading"/></summary>
      <div class="body">
        <xsl:apply-templates select="message | diagnostics"/>
        <xsl:for-each select="subtest[@status = 'failed' or @status = 'error'][position() &lt; 21]">
          <div class="row {@status}"><xsl:call-template name="heading"/></div>
        </xsl:for-each>
        <xsl:apply-templates select="diff"/>
        <xsl:apply-templates select="stdout | stderr | log"/>
        <xsl:apply-templates select="command | rerun"/>
        <xsl:if test="self::fixture">
          <dl>
            <xsl:if test="@host"><dt>host</dt><dd><xsl:value-of select="@host"/></dd></xsl:if>
            <xsl:for-each select="@start-time">
              <dt>started in</dt><dd><xsl:apply-templates select="." mode="duration"/></dd>
            </xsl:for-each>
            <xsl:apply-templates select="variable"/>
          </dl>
        </xsl:if>
      </div>
    </details>
  </xsl:template>

  <xsl:template name="sign">
    <i class="sign" role="img" title="{@status}"/>
  </xsl:template>

  <xsl:template name="heading">
    <xsl:call-template name="sign"/>
    <b><xsl:value-of select="@name"/></b>
    <xsl:for-each select="@label[$many-labels]"><mark><xsl:value-of select="."/></mark></xsl:for-each>
    <xsl:if test="@quarantined = 'true'"><mark>quarantine</mark></xsl:if>
    <xsl:if test="@test"><mark>for <xsl:value-of select="@test"/></mark></xsl:if>
    <q><xsl:value-of select="substring(message, 1, 160)"/></q>
    <small><xsl:apply-templates select="@time" mode="duration"/></small>
  </xsl:template>

  <xsl:template match="@*" mode="duration">
    <xsl:choose>
      <xsl:when test=". &lt; 1"><xsl:value-of select="round(. * 1000)"/> ms</xsl:when>
      <xsl:when test=". &lt; 60"><xsl:value-of select="format-number(., '0.0')"/> s</xsl:when>
      <xsl:when test=". &lt; 3600">
        <xsl:value-of select="concat(floor(. div 60), ' min ', floor(. mod 60), ' s')"/>
      </xsl:when>
      <xsl:otherwise>
        <xsl:value-of select="concat(floor(. div 3600), ' h ', floor(. mod 3600 div 60), ' min')"/>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <xsl:template match="message | diagnostics | command | rerun">
    <xsl:if test="self::command or self::rerun"><h3><xsl:value-of select="name()"/></h3></xsl:if>
    <pre class="{name()}">
      <xsl:value-of select="substring(., 1, $most-characters)"/>
      <xsl:if test="string-length() > $most-characters">…</xsl:if>
    </pre>
  </xsl:template>

  <!-- The end of output says most about a failure. -->
  <xsl:template match="stdout | stderr | log">
    <xsl:variable name="cut" select="string-length() - $most-characters"/>
    <h3>
      <xsl:value-of select="name()"/>
      <xsl:if test="$cut > 0"><small>its end; results.xml has more</small></xsl:if>
      <xsl:if test="@log"><small>longer log: <xsl:value-of select="@log"/></small></xsl:if>
    </h3>
    <pre class="{name()}"><xsl:value-of select="substring(., $cut + 1)"/></pre>
  </xsl:template>

  <xsl:template match="diff">
    <h3>difference<small>− expected, + seen</small></h3>
    <pre class="diff">
      <xsl:call-template name="diff-lines">
        <xsl:with-param name="text" select="substring(., 1, 4 * $most-characters)"/>
      </xsl:call-template>
    </pre>
  </xsl:template>

  <xsl:template name="diff-lines">
    <xsl:param name="text"/>
    <xsl:param name="room" select="100"/>
    <xsl:variable name="line" select="substring-before(concat($text, '&#10;'), '&#10;')"/>
    <xsl:variable name="rest" select="substring-after($text, '&#10;')"/>
    <xsl:choose>
      <xsl:when test="$room = 0"><span>…</span></xsl:when>
      <xsl:when test="starts-with($line, '@@') or $room > 98 and
                      (starts-with($line, '--- ') or starts-with($line, '+++ '))">
        <span class="quiet"><xsl:value-of select="$line"/></span>
      </xsl:when>
      <xsl:when test="starts-with($line, '-')"><del><xsl:value-of select="$line"/></del></xsl:when>
      <xsl:when test="starts-with($line, '+')"><ins><xsl:value-of select="$line"/></ins></xsl:when>
      <xsl:otherwise><span><xsl:value-of select="$line"/></span></xsl:otherwise>
    </xsl:choose>
    <xsl:if test="$rest and $room">
      <xsl:call-template name="diff-lines">
        <xsl:with-param name="text" select="$rest"/>
        <xsl:with-param name="room" select="$room - 1"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>

  <xsl:template match="variable">
    <dt><code><xsl:value-of select="@name"/></code></dt>
    <dd><xsl:call-template name="value"/></dd>
  </xsl:template>

  <xsl:template name="value">
    <xsl:choose>
      <xsl:when test="@secret = 'true'"><i class="quiet">secret, not recorded</i></xsl:when>
      <xsl:otherwise><code><xsl:value-of select="."/></code></xsl:otherwise>
    </xsl:choose>
  </xsl:template>
</xsl:stylesheet>
