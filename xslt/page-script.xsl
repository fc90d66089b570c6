<?xml version="1.0" encoding="UTF-8"?>
<!--
  The page's script, and the tests as data for it. XSLT 1.0 can read only XML, so the script's
  files come in as entities, and each wraps itself in a CDATA section.
-->
<!DOCTYPE xsl:stylesheet [
  <!ENTITY dom SYSTEM "page-dom.js">
  <!ENTITY data SYSTEM "page-data.js">
  <!ENTITY filters SYSTEM "page-filters.js">
  <!ENTITY diff SYSTEM "page-diff.js">
  <!ENTITY colours SYSTEM "page-colours.js">
  <!ENTITY details SYSTEM "page-details.js">
  <!ENTITY list SYSTEM "page-list.js">
  <!ENTITY tree SYSTEM "page-tree.js">
  <!ENTITY timeline SYSTEM "page-timeline.js">
  <!ENTITY main SYSTEM "page-main.js">
]>
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">

  <xsl:template name="script">
    <script>"use strict";
&dom;&data;&filters;&diff;&colours;&details;&list;&tree;&timeline;&main;</script>
  </xsl:template>

  <xsl:template name="data">
    <template id="data"><xsl:apply-templates select="test" mode="data"/></template>
  </xsl:template>

  <!-- The prefix keeps a browser from taking one, such as command, for an element of HTML. -->
  <xsl:template mode="data" match="*">
    <xsl:element name="x-{local-name()}">
      <xsl:copy-of select="@*"/>
      <xsl:apply-templates mode="data"/>
    </xsl:element>
  </xsl:template>
</xsl:stylesheet>
