<?xml version="1.0" encoding="UTF-8"?>
<!-- The lists that read without a script. Each has a limit, so that no run makes the page huge. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <!-- So many failures of each cause start unfolded; so many have details; so many are named. -->
  <xsl:variable name="most-open" select="3"/>
  <xsl:variable name="most-whole" select="25"/>
  <xsl:variable name="most-rows" select="500"/>

  <xsl:template name="failures">
    <section id="failures">
      <xsl:call-template name="causes"/>
      <p class="quiet">With JavaScript, this page has every test, filters and a timeline.</p>
    </section>
  </xsl:template>

  <xsl:key name="failures" match="test[@status = 'failed' or @status = 'error']"
           use="string(@reason)"/>

  <!-- The first cause not yet seen, and then the others. The usual way to group is quadratic. -->
  <xsl:template name="causes">
    <xsl:param name="left" select="count($failures)"/>
    <xsl:param name="seen"/>
    <xsl:param name="room" select="30"/>
    <xsl:if test="$left and $room">
      <xsl:variable name="reason" select="string(
          ($failures[not(contains($seen, concat('(', @reason, ')')))])[1]/@reason)"/>
      <xsl:variable name="tests" select="key('failures', $reason)"/>
      <h2>
        <xsl:value-of select="concat('Cause: ', $reason)"/>
        <xsl:if test="not($reason)">unknown</xsl:if>
        <small><xsl:value-of select="format-number(count($tests), '#,##0')"/></small>
      </h2>
      <xsl:call-template name="list">
        <xsl:with-param name="items" select="$tests"/>
      </xsl:call-template>
      <xsl:call-template name="causes">
        <xsl:with-param name="left" select="$left - count($tests)"/>
        <xsl:with-param name="seen" select="concat($seen, '(', $reason, ')')"/>
        <xsl:with-param name="room" select="$room - 1"/>
      </xsl:call-template>
    </xsl:if>
    <xsl:if test="$left and not($room)">
      <p><xsl:value-of select="$left"/> more have other causes.</p>
    </xsl:if>
  </xsl:template>

  <xsl:template name="fixtures">
    <xsl:if test="fixture">
      <section id="fixtures">
        <h2>Fixtures<small><xsl:value-of select="count(fixture)"/></small></h2>
        <xsl:call-template name="list">
          <xsl:with-param name="items" select="fixture[@status != 'passed']"/>
        </xsl:call-template>
        <xsl:call-template name="list">
          <xsl:with-param name="items" select="fixture[@status = 'passed']"/>
        </xsl:call-template>
      </section>
    </xsl:if>
  </xsl:template>

  <xsl:template name="list">
    <xsl:param name="items"/>
    <xsl:if test="$items">
      <div class="card">
        <xsl:for-each select="$items[position() &lt;= $most-rows]">
          <xsl:choose>
            <xsl:when test="position() &lt;= $most-whole">
              <xsl:call-template name="test">
                <xsl:with-param name="open"
                                select="position() &lt;= $most-open and @status != 'passed'"/>
              </xsl:call-template>
            </xsl:when>
            <xsl:otherwise>
              <div class="row {@status}"><xsl:call-template name="heading"/></div>
            </xsl:otherwise>
          </xsl:choose>
        </xsl:for-each>
        <xsl:call-template name="more">
          <xsl:with-param name="items" select="$items"/>
        </xsl:call-template>
      </div>
    </xsl:if>
  </xsl:template>

  <xsl:template name="more">
    <xsl:param name="items"/>
    <xsl:if test="count($items) > $most-rows">
      <div class="row quiet">
        <xsl:value-of select="concat('and ', format-number(count($items) - $most-rows, '#,##0'))"/>
        <xsl:text> more</xsl:text>
      </div>
    </xsl:if>
  </xsl:template>

  <xsl:template name="exclusions">
    <xsl:if test="$exclusions">
      <section id="exclusions">
        <h2>Excluded or in quarantine<small><xsl:value-of select="count($exclusions)"/></small></h2>
        <div class="card">
          <table>
            <tr><th>Test</th><th>Bug</th><th>Reason</th></tr>
            <xsl:apply-templates select="$exclusions[position() &lt;= $most-rows]" mode="excluded"/>
          </table>
          <xsl:call-template name="more">
            <xsl:with-param name="items" select="$exclusions"/>
          </xsl:call-template>
        </div>
        <xsl:if test="$summary/@excluded > 0">
          <a class="scripted-only" href="#status=excluded">Search the excluded tests</a>
        </xsl:if>
      </section>
    </xsl:if>
  </xsl:template>

  <xsl:template match="test" mode="excluded">
    <tr class="{@status}">
      <td>
        <xsl:call-template name="sign"/>
        <xsl:value-of select="concat(' ', @name, ' ')"/>
        <xsl:if test="@label[$many-labels]"><mark><xsl:value-of select="@label"/></mark></xsl:if>
        <xsl:if test="@quarantined = 'true'"><mark>quarantine</mark></xsl:if>
      </td>
      <td><xsl:value-of select="@bug"/></td>
      <td><xsl:value-of select="@quarantine-reason | message[../@status = 'excluded']"/></td>
    </tr>
  </xsl:template>
</xsl:stylesheet>
