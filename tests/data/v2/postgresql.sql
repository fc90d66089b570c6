-- The runs of sqlite.db, as pg_dump wrote them from a version 2 database, without a schema's name.
CREATE TABLE tonga_carried (
    run_id integer NOT NULL,
    identity text NOT NULL,
    started timestamp without time zone NOT NULL,
    revision text NOT NULL,
    tests bytea NOT NULL,
    passed bytea NOT NULL,
    bad bytea NOT NULL,
    flaky bytea NOT NULL
);
CREATE TABLE tonga_documents (
    run_id integer NOT NULL,
    look text NOT NULL,
    page bytea NOT NULL,
    xml bytea NOT NULL
);
CREATE TABLE tonga_failures (
    run_id integer NOT NULL,
    test_id integer NOT NULL,
    status text NOT NULL,
    message text NOT NULL,
    folded text NOT NULL
);
CREATE TABLE tonga_results (
    run_id integer NOT NULL,
    test_id integer NOT NULL,
    status text NOT NULL,
    seconds double precision NOT NULL,
    quarantined boolean NOT NULL,
    flaky boolean NOT NULL
);
CREATE TABLE tonga_runs (
    id integer NOT NULL,
    identity text NOT NULL,
    digest text NOT NULL,
    started timestamp without time zone NOT NULL,
    seconds double precision NOT NULL,
    complete boolean NOT NULL,
    labels text NOT NULL,
    hosts text NOT NULL,
    revision text NOT NULL,
    folded text NOT NULL,
    total integer NOT NULL,
    passed integer NOT NULL,
    failed integer NOT NULL,
    error integer NOT NULL,
    skipped integer NOT NULL,
    known_failure integer NOT NULL,
    excluded integer NOT NULL,
    not_run integer NOT NULL,
    flaky integer NOT NULL
);
CREATE TABLE tonga_tests (
    id integer NOT NULL,
    label text NOT NULL,
    name text NOT NULL,
    folded text NOT NULL
);
CREATE TABLE tonga_verdicts (
    run_id integer NOT NULL,
    passed bytea NOT NULL,
    bad bytea NOT NULL,
    flaky bytea NOT NULL,
    results bytea NOT NULL
);
CREATE TABLE tonga_version (
    version_num character varying(32) NOT NULL
);
INSERT INTO tonga_carried VALUES
	(1, '51b01d763e7e267b14ce58d82e9ecdeb81e428f89f5cc38469d5ed6bb9c00720', '2027-01-08 10:10:22.19', 'da6f1eed821e3465e8242d2f0a493a454c471533', '\x06', '\x06', '\x00', '\x04'),
	(1, 'b8c3d0b0d57d35ee4799061c40e2c91755f7c72dde9bed53b24f45e13b63cad8', '2027-01-08 10:10:22.372', '9fb18f8c1e5df8bf637a3490c1a469b069e57925', '\x08', '\x08', '\x00', '\x00');
INSERT INTO tonga_documents VALUES
	(1, 'other', '\x1f8b0800000000000203cb4d4c495548aa54c82fc9482d52282ea9cc492dce484d2d2906007aa4bbc919000000', '\x1f8b080010b6406b00ffe558db6ee336107dcf57104201b70fb278d32d905df49216058a45b19b7de96251501415abd1c520a56cf2f71d4ab223275eafa3a60f8b027e90458a9c3973e6cc90c9f7f75589ee94364553af1664891748d5b2c98afa66b5787ffd8b1b2dbe5f5f245a99ae6ccd7ea6431c54642b47e1084b1e863e952a0c68ceb3348f49c068cc649ee3c841a615ba553095621aba98b838ba26f8127e942e7d16fce9a0b6a8d4cac14becfb0e924db52d550b2f5add29677d8150a2eabb423775a5ead6fe87379bc6b4a816f6bbb42bca6ca9ee85fd6ed9e81bc71b2735669cf27b5177f70ed2aa54c2c027c1121c75505698561769d75adf9d9f555a881afdfae6bdd7cf4784a26fd3a6b9fdd4e8eabbfda272db21a1e566e5dc47c15f01b71677750bfe39a86a3255ae9cabc116f4d31feff79f55aa6af4034a1f5a6560ae4f43ca03c602bc9fb111ba566602311eacdc3eb41b6b1f5b12b20c1df47793da15f6df99ae6815d24d033678fd1febe95dd147d4c19ca6be9fd23c972a8d68c464ca82945319081c329efab188784a98b34eee842e440a760fb8bebdba7efbdbd53b674d126f37b44e861dfaa8784fc29218c0575a3047fc219495a833b72c6ab56e9bfa4620ddd5c875b502dc9541049e7351942a4bbc83c943904b88cf7ad8d01365b904e85afb2ef1fa916152b3b53b8e360f8b396b4b9dc41b868ecd1b0de87d7b9c05ce4d3d98e1cf2bb9719e794ae8b250dab598da5c8c59c433ced3209342c83c0da3d00f32250245951f2ae0e7c95c2431865c7c644e26829c2895459428c6035f4594d38ce658f09809ee73c87be233361031796a4d96492c989f4999e33096242531c1b9502415194b3320f2496b58480fac89f39444792489f2b33c4af3808582f1184b227810a73888c1c798faa335962a2327ee0ae064052af3b005569b8d2a4b07ddaa0748eb0c12a9b7a3ede0692b8c01f23cca11268183acd21c1399d3e6536a850db4a2d7351c421e0f0ab07248c8a338a6f046dd17adbbdb1dfe4320cf88e23a1953654829d76c90abd0982683b34bb3d9331152d682d1c768824a5e8a5b108a39a080a53341e1d114141c4f408918c631857af114146b28a0d61783d740a877fc00a0414744dbaa6adbeed9304a092484305648ad5d536e84a0fc3361a0f10406c22015f6dc380e0314dbbc2933a5570e70c478c403f2de7abd2b2ed4509ea60a5639973f15941971a3d63b282ec925ca456940327743a738f61cc1c4b4609c5eebea124951d74d0bb055cd9d428b919756efb3c5257ad320d3c90dca41a751a3a1046b281990171720bec3224956889b1ab2ae90666d9a4e4b359a7731e4ca2502d59e4e4abc31789fe1ba95a687595cc7209af382cce203aefb53018881ebcc87a58f0ac01785f3a400f4bebe02bd19b462f33ca7ecc07336f53c22504d3864ce81e79fa177ef8a2b58a4a4e2e9cbe9bd83c2d27bf16131514968b52ab4f8b8388fefcf213d4ad10f7603e79bebab77d73ffef0eecab39b38e8e38586a65200698f9bf0654ecf9327329bb994f3a94a1388cea33ccd8fdf120c7aa9407ddd11d40afc9df6bd2dea1d4abc61e44bb2550adbcacfa8d01c42362f777dff207739d4e37dec634668c09fb72d27e5c8faf00a6a84677b449ff41c07c5f6256cb69eb8414e05c963d0c697527904e2b916c94e43993c578b9ee1799614d93d3e2f453b0bfe2b29fa37c19b764a18433b3e4f8a0e82374789bee6f01dd121ebce73199a57696cff3a4f6d3826d34a134ccf0371c4636acf5f273b053a34c2c772f38c366ad7ec7ecdc1ddb7bef382676fe866068fb083c3dc5458e7076f9f9bff93f03dcdcde93517725b743c5127477ad3c11d1b5c2cb64d2be0ea115aebe11aa37f1cceb070050169a47503c7477832b7c5763bbebdad9b4f757f0507156298772fcb2e1b87e120676f97fa0129b43dc3c13da4bd62b1e2d1df08afff01cdc91d2f42160000'),
	(2, 'other', '\x1f8b0800000000000203cb4d4c495548aa54c82fc9482d52282ea9cc492dce484d2d2906007aa4bbc919000000', '\x1f8b080010b6406b00ffdd564b8fdb3610befb57304401b50749a4ac876dc80afad814058aa0c87a2f0d828292285bb5441a24e5d8ffbe434976ec64b30e9c5b813d78c5213933df6398be3eb40dda73a56b29960ef58883b82864598bf5d2795abd7167ceeb6c922aaebbc6e87324a618d5e512933c60d52c0993240c8b28aec28886f3b22a695092280c4b8cb461ca70080d4890b884ba64b6a264017f41e0c5c9ec6f8c4cdd7238ca23f11ca342b6bb861bf86054c771364128e5625f2b295a2e8cfd1fbe6ca4364830bb2fefeaa6f4f881d97d9e546bec8f41528f217fd6a23b60a478c399862db107856254d6daa83aef8cad1dffc6f39a09f4fbdb27bf8f4734403fe6526e3f4ad5fe743eb4d87588a962b3c48759fc4f1cda8c3b61a03e8c5a59f266891f865cd0af7f3d9db7b5bc95ea88f2a3e11a62a32009c2783a8dc93962c394e0faa2c564c87277341b9bdfd4a3d44b30fa57e6f684f33eddd586232525e4e0f7ffd84af7758f289eb16a1e5405cbf36a3e2b8bd99cd32400d0388fc2b22af29cd322cc0382b374cf54cd72c87be8ebbb87d5bb3f1e1e714653ffb494a5c30d3d2afe67b0a41afa5bd8668efd07285b264ab7a905cf8c146b86542790eb2a0e7de71ac1c9573103b60dc0920df7f8ac693ce898b1df52bf5f1982e4ce5e34a63a9ed7a73a2c0c095e2594da73c60dfb1af26c8179c71d54aa37bc6930daf223405d42737bd69a0e7e55ac6e38b05801716c3bf9a1361784251400b25c7c8e862f533fa104a80f6cea994f08203b706489e98cc634b6d4b2d7b9a75c4072956c4aae9618f2dcfa43112e898a8254c1dc0b00c31618c4d63c1bd63cbd59d00572de3bc879e52097a3b1adc0b516391f9cd43f6d484720069c5cbdb9883e1f76862b4bcb9aad05145e173ad3b253055fa0f7e895dd857f583d3cae7ef9f9f1c1b7f760f461a240584cbf94c964a8726139717936380f70e6923d060df9a4feb034f08119c3db9df966e082e9ddc091f812b8c0eafebb80fb5fc2e68f80806358ddf57abc1060d5b02df8d44dfded98d6567fe711f13d8a0ba24be0ac743f0117c421f9427110611305490eb3e82591f41581e03e69e42e6252cba73b1d85d8617a72144ac13f6ed4f7b9a3f435b8d1340e612e2417bc3c1567dda4628de6df661c5ff624d5060c4c65aa5da08209210d586b2bf71c39a335d9c9503a0bf45622dd151b54810123a960582b182ee08f13f0f5e190674da84fefab6e7283969ca9e678172d497c376c747a3508a29b7e6287f50b76dd1771c5c4e735d830fb54b8478277d71acf93cb5a2320e099a24918cfc310247735f46ed46a6bf85aa9ba83e707bcb98c340c5e652087c14de02905baee073bcc5ab84f290933156ed6db7ab7b35fe1f756c88fc2b5619db2af539b57d174e5b80ccc7561fad805786eda59d43f90b3ff004083ed09510b0000');
INSERT INTO tonga_failures VALUES
	(2, 1, 'failed', 'victim.sh:1: ''['' ''!'' -e /suite/harm '']''', 'exit
victim.sh:1: ''['' ''!'' -e /suite/harm '']''');
INSERT INTO tonga_results VALUES
	(1, 1, 'passed', 0.0016, false, false),
	(1, 2, 'passed', 0.001, false, true),
	(1, 3, 'passed', 0.0002, false, false),
	(1, 4, 'passed', 0.0041, false, false),
	(2, 1, 'failed', 0.001, false, false),
	(2, 2, 'passed', 0.001, false, true),
	(2, 3, 'passed', 0.0006, false, false),
	(2, 4, 'passed', 0.0016, false, false);
INSERT INTO tonga_runs VALUES
	(1, 'c937f041ee8095077467022ee8c1ad8f0bd516fb7c368246d800175455ba7a4e', 'f9e6568b7cbaa79039e44739d31269ceab91615643a0c41600f872d1004763a2', '2027-01-08 10:10:22.536', 0.055, true, '', 'build.example.org', '042b55b2ffceb8283cb36b42c6a0734b59a84b13', '
build.example.org
042b55b2ffceb8283cb36b42c6a0734b59a84b13', 4, 4, 0, 0, 0, 0, 0, 0, 0),
	(2, '86ae4361a774dcc2bba6cf5b13066b818d4dc7f9d5d180796e7a3b28656a1cc2', 'eeda33a623bf4596d7373629132ca31c4089f0ea48d7d12d952c5c32cfa29502', '2027-01-08 10:10:22.678', 0.069, true, '', 'build.example.org', '8af92fcabbf98dc89e172b2aee54dfcbbe1c4b20', '
build.example.org
8af92fcabbf98dc89e172b2aee54dfcbbe1c4b20', 4, 3, 1, 0, 0, 0, 0, 0, 1);
INSERT INTO tonga_tests VALUES
	(1, '', 'victim', 'victim
'),
	(2, '', 'flake', 'flake
'),
	(3, '', 'early', 'early
'),
	(4, '', 'late', 'late
');
INSERT INTO tonga_verdicts VALUES
	(1, '\x10', '\x00', '\x00', '\x01000000002d431cebe2365a3f00000200000000fca9f1d24d62503f000103000000002d431cebe2362a3f00000400000000091b9e5e29cb703f0000'),
	(2, '\x1c', '\x02', '\x04', '\x0100000001fca9f1d24d62503f00000200000000fca9f1d24d62503f00010300000000613255302aa9433f000004000000002d431cebe2365a3f0000');
INSERT INTO tonga_version VALUES
	('2');
ALTER TABLE ONLY tonga_carried
    ADD CONSTRAINT tonga_carried_pkey PRIMARY KEY (run_id, identity);
ALTER TABLE ONLY tonga_documents
    ADD CONSTRAINT tonga_documents_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY tonga_failures
    ADD CONSTRAINT tonga_failures_pkey PRIMARY KEY (run_id, test_id);
ALTER TABLE ONLY tonga_results
    ADD CONSTRAINT tonga_results_pkey PRIMARY KEY (run_id, test_id);
ALTER TABLE ONLY tonga_runs
    ADD CONSTRAINT tonga_runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tonga_tests
    ADD CONSTRAINT tonga_tests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tonga_verdicts
    ADD CONSTRAINT tonga_verdicts_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY tonga_version
    ADD CONSTRAINT tonga_version_pkc PRIMARY KEY (version_num);
CREATE UNIQUE INDEX tonga_runs_identity ON tonga_runs USING btree (identity);
CREATE INDEX tonga_runs_started ON tonga_runs USING btree (started, id);
CREATE INDEX tonga_tests_name ON tonga_tests USING hash (name);
