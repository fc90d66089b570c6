<?xml version="1.0" encoding="UTF-8"?>
<!-- The standalone page's style element, and nothing else. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:import href="../../data/xslt/page-style.xsl"/>
  <xsl:output method="html" encoding="UTF-8"/>
  <xsl:template match="/"><xsl:call-template name="style"/></xsl:template>
</xsl:stylesheet>
