<?xml version="1.0"?><file><!-- note --><ALL_INSTANCES>
<instance><ID>1</ID><start>13,5</start><end>19</end><code><![CDATA[A <b>]]></code>
<label><group>Title</group><text>N&#xF8;me &amp; co</text></label><label><text>good</text></label></instance>
<instance><start>210</start><end>220.5</end><code>Press</code><label/></instance></ALL_INSTANCES></file>
