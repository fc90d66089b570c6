<?xml version="1.0" encoding="UTF-8"?>
<results version="1" id="5d1c0b7e9a3f4c62b8e07f21a4d96c35" started="2027-01-02T10:00:00.000Z" time="34.210" complete="false">
  <environment>
    <host name="build.example.org"/>
    <os name="Linux" release="6.1.0" distribution="Debian GNU/Linux 12 (bookworm)"/>
    <cpu arch="x86_64" count="8" model="Example CPU @ 3.00GHz"/>
    <memory bytes="17179869184"/>
    <harness version="0.1.0" python="3.11.2" jobs="4"/>
    <suite root="/srv/project/tests" revision="9fceb02d0ae598e95dc970b74767f19372d61af8"><vm name="java" version="17.0.9" path="/opt/jdk17" vendor="Example"/><vm name="python" version="3.11.2" path="/usr/bin/python3"/><variable name="VM_OPTS">-Xmx1g</variable><variable name="API_TOKEN" secret="true"/><answer name="NETWORK" question="May tests use the network?">yes</answer><answer name="LDAP_PASSWORD" question="The directory's password?" secret="true"/></suite>
  </environment>
  <environment agent="lab1">
    <host name="lab1.example.org"/>
    <os name="Linux" release="6.1.0"/>
    <cpu arch="aarch64" count="4"/>
    <memory bytes="8589934592"/>
    <harness version="0.1.0" python="3.12.1" jobs="4"/>
    <suite root="/srv/agent/tests"><vm name="java" version="21.0.1" path="/opt/jdk21"/></suite>
  </environment>
  <selection>
    <command-line>tonga run --label jdk17 --retries 1 -x ProblemList.txt --quarantine flaky.txt</command-line>
    <list>/srv/project/tests/all.testlist</list>
    <option name="exclude">/srv/project/tests/ProblemList.txt</option>
    <option name="label">jdk17</option>
    <option name="quarantine">/srv/project/tests/flaky.txt</option>
    <option name="retries">1</option>
  </selection>
  <selection>
    <command-line>tonga run --label jdk21 --shard 1/2 -k 'quick | net'</command-line>
    <list>/srv/project/tests/all.testlist</list>
    <option name="keywords">quick | net</option>
    <option name="shard">1/2</option>
    <option name="label">jdk21</option>
  </selection>
  <missing>shard 2/2 of jdk21 is missing</missing>
  <fixture name="web" start-time="0.0620" status="passed" time="1.5000" host="build.example.org" started="2027-01-02T10:00:00.100Z" cpu="0.2000" memory="25165824"><variable name="WEB_URL">http://127.0.0.1:40123</variable><log>GET /index.html 200
</log></fixture>
  <fixture name="ldap" test="net/directory" start-time="0.3000" status="error" reason="exit" time="0.3000" host="build.example.org" started="2027-01-02T10:00:01.000Z" cpu="0.0100" memory="20971520" exit-status="1" folder="work/ldap"><message>fixtures/ldap.sh:9: slapd -f slapd.conf</message><log size="90000" log="logs/ldap.log">slapd: bad configuration
</log><diagnostics>source: fixtures/ldap.sh:9</diagnostics></fixture>
  <test name="cli/help" type="command" keywords="quick cli" label="jdk17" status="passed" time="0.0030" host="build.example.org" started="2027-01-02T10:00:00.110Z" cpu="0.0020" memory="18542592" exit-status="0"><command>tool --help</command><stdout>usage: tool [options]
</stdout></test>
  <test name="cli/version" type="shell" keywords="quick cli" label="jdk17" status="failed" reason="exit" time="0.0040" host="build.example.org" started="2027-01-02T10:00:00.120Z" cpu="0.0031" memory="18542592" exit-status="1" folder="work/cli/version"><message>cli/version.sh:7: test 3 -eq 4</message><command>tonga sh -e /srv/project/tests/cli/version.sh</command><variable name="TIMEOUT">30</variable><variable name="DB_PASSWORD" secret="true"/><stdout>␛[1mtool 3␛[0m &lt;b&gt;café&lt;/b&gt; \xff
</stdout><stderr>signing in with $API_TOKEN
</stderr><diagnostics>source: test "$major" -eq 4</diagnostics><rerun>tonga run -t cli/version</rerun><attempt status="failed" reason="exit" time="0.0050" host="build.example.org" started="2027-01-02T10:00:00.112Z" cpu="0.0030" memory="18542592" exit-status="1"><message>cli/version.sh:7: test 3 -eq 4</message></attempt></test>
  <test name="cli/sort#small" type="shell" keywords="cli" label="jdk17" status="failed" reason="gold" time="0.0120" host="build.example.org" started="2027-01-02T10:00:00.130Z" cpu="0.0100" memory="18542592" exit-status="0"><message>the output differs from cli/sort.gold</message><stdout>apple
pear
</stdout><diff>--- cli/sort.gold
+++ output
@@ -1,2 +1,2 @@
 apple
-orange
+pear
</diff><rerun>tonga run -t 'cli/sort#small'</rerun></test>
  <test name="cli/sort#huge" type="shell" keywords="cli stress" label="jdk17" status="error" reason="timeout" time="30.0100" host="lab1" started="2027-01-02T10:00:00.140Z" cpu="29.8000" memory="734003200"><message>timed out after 30 s</message><stdout size="2097152" log="logs/cli/sort#huge.stdout">1
2
</stdout><diagnostics>processes:
  4312 running sort -n big.txt</diagnostics><rerun>tonga run -t 'cli/sort#huge'</rerun></test>
  <test name="cli/colours" type="shell" keywords="cli" label="jdk17" status="skipped" reason="skip" time="0.0010" host="build.example.org" started="2027-01-02T10:00:00.150Z" cpu="0.0010" memory="18542592" exit-status="77"><message>no terminal</message></test>
  <test name="lang/Parser" type="junit" keywords="java" label="jdk17" status="failed" reason="subtest" time="1.2000" host="lab1" started="2027-01-02T10:00:00.200Z" cpu="1.9000" memory="94371840" exit-status="1"><message>1 of 3 subtests failed</message><rerun>tonga run -t lang/Parser</rerun><subtest name="parsesNumbers" status="passed" time="0.0100"/><subtest name="parsesStrings/empty" status="failed" time="0.0200"><message>lang/Parser.java:41: expected: &lt;0&gt; but was: &lt;1&gt;</message><diagnostics>at Parser.parsesStrings(Parser.java:41)</diagnostics></subtest><subtest name="parsesDates" status="skipped"><message>disabled</message></subtest></test>
  <test name="lang/Overflow" type="execute_positive" keywords="java" label="jdk17" status="known-failure" reason="exit" time="0.0900" host="lab1" started="2027-01-02T10:00:01.500Z" cpu="0.1100" memory="41943040" exit-status="1"><message>lang/Overflow.java:4: java.lang.ArithmeticException</message></test>
  <test name="net/fetch" type="python" keywords="net" label="jdk17" status="passed" time="0.4000" host="build.example.org" started="2027-01-02T10:00:01.100Z" cpu="0.0500" memory="22020096" exit-status="0" flaky="true"><leak pid="4410" command="sleep 600"/><attempt status="failed" reason="exit" time="0.6000" host="build.example.org" started="2027-01-02T10:00:00.400Z" cpu="0.0500" memory="22020096" exit-status="1"><message>net/fetch.py:12: ConnectionResetError</message><stderr>ConnectionResetError: [Errno 104] Connection reset by peer
</stderr></attempt></test>
  <test name="net/directory" type="shell" keywords="net" label="jdk17" status="error" reason="fixture" time="0.0000" host="build.example.org"><message>the fixture ldap didn't start</message><rerun>tonga run -t net/directory</rerun></test>
  <test name="net/lookup" type="execute_positive" keywords="net security" label="jdk17" bug="8012,8044" status="excluded" reason="excluded" time="0.0000"><message>hangs without IPv6</message></test>
  <test name="ui/login" type="python" keywords="ui" label="jdk17" bug="8100" quarantined="true" quarantine-reason="races with the animation" status="failed" reason="exit" time="2.5000" host="lab1" started="2027-01-02T10:00:02.000Z" cpu="1.0000" memory="157286400" exit-status="1"><message>ui/login.py:20: AssertionError: no button</message><rerun>tonga run -t ui/login</rerun><attachment name="screen.png" type="image/png" size="70">iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==</attachment><attachment name="trace.zip" type="application/zip" size="5242880" file="work/ui/login/trace.zip"/></test>
  <test name="cli/help" type="command" keywords="quick cli" label="jdk21" status="passed" time="0.0040" host="lab1" started="2027-01-02T10:00:03.000Z" cpu="0.0020" memory="18542592" exit-status="0"></test>
  <test name="cli/version" type="shell" keywords="quick cli" label="jdk21" status="passed" time="0.0050" host="lab1" started="2027-01-02T10:00:03.010Z" cpu="0.0030" memory="18542592" exit-status="0"><subtest name="short" status="passed" time="0.0010"/><subtest name="long" status="passed" time="0.0020"/></test>
  <test name="net/fetch" type="python" keywords="net" label="jdk21" status="not-run" time="0"></test>
  <summary total="14" passed="4" failed="4" error="2" skipped="1" known-failure="1" excluded="1" not-run="1"/>
</results>
