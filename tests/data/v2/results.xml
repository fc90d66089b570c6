<?xml version="1.0" encoding="UTF-8"?>
<results version="1" id="e080c47752ce762f4dbf9163293cff08" started="2027-01-08T10:10:22.536Z" time="0.055" complete="true">
  <environment>
    <host name="build.example.org"/>
    <os name="Linux" release="6.1.0" distribution="Debian GNU/Linux 12 (bookworm)"/>
    <cpu arch="x86_64" count="2" model="Example CPU"/>
    <memory bytes="25272463360"/>
    <harness version="0.1.0" python="3.11.7" jobs="2"/>
    <suite root="/suite" revision="042b55b2ffceb8283cb36b42c6a0734b59a84b13"><variable name="RETRIES">1</variable></suite>
  </environment>
  <selection>
    <command-line>tonga run --retries 1 --failed</command-line>
    <list>/suite/all.testlist</list>
    <option name="failed">true</option>
    <option name="retries">1</option>
  </selection>
  <selection>
    <command-line>tonga run --retries 1</command-line>
    <list>/suite/all.testlist</list>
    <option name="retries">1</option>
  </selection>
  <earlier-run id="9384d44b6dcaacfb78756dea6e2e57e2" started="2027-01-08T10:10:22.190Z" revision="da6f1eed821e3465e8242d2f0a493a454c471533"/>
  <earlier-run id="ddc0a35dccf079c1b1910fae1bad3bd7" started="2027-01-08T10:10:22.372Z" revision="9fb18f8c1e5df8bf637a3490c1a469b069e57925"/>
  <test name="victim" type="shell" keywords="" status="passed" time="0.0016" host="build.example.org" started="2027-01-08T10:10:22.226Z" cpu="0.0070" memory="17489920" exit-status="0" run="9384d44b6dcaacfb78756dea6e2e57e2"><command>tonga-sh -e /suite/victim.sh</command></test>
  <test name="flake" type="shell" keywords="" status="passed" time="0.0010" host="build.example.org" started="2027-01-08T10:10:22.248Z" cpu="0.0009" memory="18300928" exit-status="0" flaky="true" run="9384d44b6dcaacfb78756dea6e2e57e2"><command>tonga-sh -e /suite/flake.sh</command>
    <attempt status="failed" reason="exit" time="0.0074" host="build.example.org" started="2027-01-08T10:10:22.229Z" cpu="0.0137" memory="18300928" exit-status="1" folder="runs/1/work/flake-5364bbe7" run="9384d44b6dcaacfb78756dea6e2e57e2"><message>flake.sh:1: false</message><command>tonga-sh -e /suite/flake.sh</command><stderr>rm: cannot remove '/suite/tried': No such file or directory
</stderr><diagnostics>source: false
status: 1</diagnostics></attempt></test>
  <test name="early" type="shell" keywords="" status="passed" time="0.0002" host="build.example.org" started="2027-01-08T10:10:22.398Z" cpu="0.0050" memory="19300352" exit-status="0" run="ddc0a35dccf079c1b1910fae1bad3bd7"><command>tonga-sh -e /suite/early.sh</command>
    <attempt status="failed" reason="exit" time="0.0035" host="build.example.org" started="2027-01-08T10:10:22.238Z" cpu="0.0030" memory="18182144" exit-status="1" folder="runs/1/work/early-a38ece4b" run="9384d44b6dcaacfb78756dea6e2e57e2"><message>early.sh:1: '[' -e /suite/harm ']'</message><command>tonga-sh -e /suite/early.sh</command><diagnostics>source: [ -e "$TESTBASE/harm" ]
ran as: '[' -e /suite/harm ']'
status: 1</diagnostics></attempt>
    <attempt status="failed" reason="exit" time="0.0012" host="build.example.org" started="2027-01-08T10:10:22.244Z" cpu="0.0011" memory="18182144" exit-status="1" folder="runs/1/work/early-a38ece4b.2" run="9384d44b6dcaacfb78756dea6e2e57e2"><message>early.sh:1: '[' -e /suite/harm ']'</message><command>tonga-sh -e /suite/early.sh</command><diagnostics>source: [ -e "$TESTBASE/harm" ]
ran as: '[' -e /suite/harm ']'
status: 1</diagnostics><rerun>tonga run -t early</rerun></attempt></test>
  <test name="late" type="shell" keywords="" status="passed" time="0.0041" host="build.example.org" started="2027-01-08T10:10:22.558Z" cpu="0.0048" memory="19312640" exit-status="0"><command>tonga-sh -e /suite/late.sh</command>
    <attempt status="failed" reason="exit" time="0.0001" host="build.example.org" started="2027-01-08T10:10:22.248Z" cpu="0.0007" memory="18182144" exit-status="1" folder="runs/1/work/late-6f2a1f95" run="9384d44b6dcaacfb78756dea6e2e57e2"><message>late.sh:1: '[' -e /suite/cure ']'</message><command>tonga-sh -e /suite/late.sh</command><diagnostics>source: [ -e "$TESTBASE/cure" ]
ran as: '[' -e /suite/cure ']'
status: 1</diagnostics></attempt>
    <attempt status="failed" reason="exit" time="0.0001" host="build.example.org" started="2027-01-08T10:10:22.249Z" cpu="0.0006" memory="18182144" exit-status="1" folder="runs/1/work/late-6f2a1f95.2" run="9384d44b6dcaacfb78756dea6e2e57e2"><message>late.sh:1: '[' -e /suite/cure ']'</message><command>tonga-sh -e /suite/late.sh</command><diagnostics>source: [ -e "$TESTBASE/cure" ]
ran as: '[' -e /suite/cure ']'
status: 1</diagnostics><rerun>tonga run -t late</rerun></attempt>
    <attempt status="failed" reason="exit" time="0.0037" host="build.example.org" started="2027-01-08T10:10:22.401Z" cpu="0.0069" memory="19849216" exit-status="1" folder="runs/2/work/late-6f2a1f95" run="ddc0a35dccf079c1b1910fae1bad3bd7"><message>late.sh:1: '[' -e /suite/cure ']'</message><command>tonga-sh -e /suite/late.sh</command><diagnostics>source: [ -e "$TESTBASE/cure" ]
ran as: '[' -e /suite/cure ']'
status: 1</diagnostics></attempt>
    <attempt status="failed" reason="exit" time="0.0008" host="build.example.org" started="2027-01-08T10:10:22.413Z" cpu="0.0007" memory="19849216" exit-status="1" folder="runs/2/work/late-6f2a1f95.2" run="ddc0a35dccf079c1b1910fae1bad3bd7"><message>late.sh:1: '[' -e /suite/cure ']'</message><command>tonga-sh -e /suite/late.sh</command><diagnostics>source: [ -e "$TESTBASE/cure" ]
ran as: '[' -e /suite/cure ']'
status: 1</diagnostics><rerun>tonga run all.testlist -t late</rerun></attempt></test>
  <summary total="4" passed="4" failed="0" error="0" skipped="0" known-failure="0" excluded="0" not-run="0" carried="3"/>
</results>
