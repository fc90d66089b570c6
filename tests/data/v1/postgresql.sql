-- The runs of sqlite.db, as pg_dump wrote them from a version 1 database, without a schema's name.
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
INSERT INTO tonga_documents VALUES
	(1, 'an older look', '\x1f8b08000a803b6b02ffb349ca4fa9b44bcc53c8cf49492d5228484c4f05004f77079413000000', '\x1f8b080009803b6b00ffad92cf6ec2300cc6ef3c45940ba792142640a82db73d01bbec165a038134a96287c1dbcf01f6ef3269d2a42a729ccffee25f5aad2fbd1367886883afc7e5448f05f83674d6efebf1cbe6b9588ed7cda88a80c9117e2a652985ed6aa98bb9993fcdb7b372b69002c944024e4ff57451e892bf8d9eae667aa5f5ab14647ba8e55c4fb4d652b4a11f1c10672826906c02fe6c63f03d786aaa434012dee48a6db2ae93aaa902f2d20e89d71efa10af1c1c4cf480288e618bb55cb26c5461b204228640b55418cf8a0009a58870b6b741259bf796746eaabedb722d38688945ecc422e3bbc2590f0d05bf3722265fa91ff94a7d558caa6c249cd982abe5b13b950ce53e43ebac3a801b98c275e03df2c6dd8851e27b0f0611ba0f444ca8644479945f1b3edeeddf7a7a20b5036a0f7fed888949c5aba04086279f49711fe816ee8c7539e437871843bc4578b2c3f0c89e7c78f34596a5c868b2eed2bad43d8e7da082b9e7834c443dfec5e61da68e61febc020000'),
	(2, 'an older look', '\x1f8b08000a803b6b02ffb349ca4fa9b44bcc53c8cf49492d5228484c4f05004f77079413000000', '\x1f8b080009803b6b00ff95924b6ee3300c86f73905a14d36e34a8e8bb4286477d7137436b3536c2651234b8648a7c9ed874ad279603005ba1124be7ef123edf3690c70c44c3ec57659df992560ecd3e0e3ae5d7e7f7da91e97cfddc266a43930fd8a54b5023fb4aaaed66e7dbfde3475f3a080d8654631afcceaa132756556af66f5d49827637e28603f62abd6e6ce18a3a04fe31490c5c279462522188f3ea73862e4ceee133144573236b30f83d29d4d24473fcd728e38a67c96cbdee58844f09636d4aa47095b589a3d23e494b8559af251331293828c477f695489f8e8b92e45f59fb2928b017b962051922017872af8881da7b87390e768f55f76ab7f672c6c1182e036185af5361c6a8172eda10f5eef314c42e13cc99be4112ec478967f4f8e08870f4442a81644a5954f0bdee6f69f9a5be7c33f358581a342004f9e55e148e476d8e16992b67180fb6fb04b0c8dd51f2e7bc1f7d95f22b2de22f7fbaf7407dbe00ee7dbf4af5313dcf90c9cd809be46c1958aac93826b33b2700a30e7945b252b44073f4dc52af7434cefb12a617316be62c1531fe6e1e68e892b195e71142d7d5be8ee27c54c991701030000'),
	(3, 'an older look', '\x1f8b08000a803b6b02ffb349ca4fa9b44bcc53c8cf49492d5228484c4f05004f77079413000000', '\x1f8b080009803b6b00ffad92cf4ec3300cc6ef7b8a28979d4ad21595696acb8d27800bb7ac356b589a54b133d8dbe38cf2ef8284c425729ccffee25fd2dcbe4e4e9c20a20dbe5d97577a2dc0f761b0fed0ae1feeef8aedfab65b35113039c24fa52ca5b0432b37456deaeb7a5f95d58d14482612e4b4dedc14ba2c7475af37bb4aefb47e9482ec04adacf595d65a8a3e4cb303e20cc504924dc09f6c0c7e024f5d330624e14daed827eb06a9ba26202ffd9c789d600af1ccc168a20744f11cf6d8ca2dcb560d264b206208d44a85f1a40890508a08277b1954b2f96469939baaefb65c0b0e7a62113bb1c8f8a170d64347c11f8c88c937ea47be515f15ab261b0967f6e05af93c1c4b86f23e43efac1ac1cd4ce13cf31e79e32ec428f1bd678308c30722265432a23ccaaf0d9777fbb79e1e483d01f5e35f3b626252f12c2890e1c92b29de07ba844fc6ba1cf29b438c215e223cda795eb2471f5e7c916529329aac7bed5d1a96631fa860eef9201351cb5fecde005bafe14fbc020000'),
	(4, 'an older look', '\x1f8b08000a803b6b02ffb349ca4fa9b44bcc53c8cf49492d5228484c4f05004f77079413000000', '\x1f8b08000a803b6b00ff7d534d73e2300cbdf32b34be70d9340e6168a793a4b7fe82ee656f2611e0e2d8194b66e1dfaf1c68b7fbd15e3cf293ac273dc9cdd3797470c24836f87659dde925a0efc360fdbe5d7e7f792e1e964fdda28948c931bd47aa4a811d5a55171bb3596fb67555df2b20369151e0955edd17ba2af4fa45af1e6bfda8f50f056c476cd546df69ad15f4619c1cb2201c132a21417fb231f8113d77cd21108337f9c5365937a8b26b02c9d14f49ce11c7102f621c4cf44804af614bad7a90b04543c932420c815b55523c958cc4a420e2c9ce8d2a211f2dd73969f99156dea2c39e25489824c8f8a170d663c7c1ef0dc4e49bf20fbc297fbf583499089cd9a26bd5eb70ac44946b0fbdb3e501dd242a5c26b9935cdcac1827a97b324438bc49240a5522516ee5cb84b7b97d927367acfb27a76860282b8067cb2aeb4864f6d8e17992b67180f537d80786ba29df5ccd2cdf57b578e47287dc1f3ea904630cf1afe6de0bc95b11d2c75a3232806060768c116a0df49f7228c978e20538b011b96b055715dbbc9cd7e66773669f2d3ada69caa8acdfd1879fbec86129ca3c04c173efd27073fbc0850c3b3bf218cadb07e87e01b203c28b31030000'),
	(5, 'an older look', '\x1f8b08000a803b6b02ffb349ca4fa9b44bcc53c8cf49492d5228484c4f05004f77079413000000', '\x1f8b08000a803b6b00ffb55a6b72dbc811feaf534c215babddf2122fbeb9246dd9e27afd966dc99b64b3e502810109090f1a339028570e91ff3941ce919be424f97a0010004551b22a71b964081834a6bf7e7ddde3f1e37514b24b9e8a20892787966e1e321ebb8917c48bc9e1d9e92fadc1e1e3e9c138e5220ba5d8acd42c8d05de44eb7a966bcefb7ce8b4fd8edbb3e7036ef67ddb723adeb0e7b6bb1a13d24925c752dbb4fb2dd36a99f6a9658e4cfaab9ba6f9578dc920e213adddd16dcbd4989b44ab904bdcf19d50706d7ac0d898c797419ac4118f25fd8e3bcb4448163bf4e63c0b424fe76b875ed49374a119c5a244144b5e0771b6d658ca43ee08bcd2d3a1aac6bc40c834986792b4d78ef93c7062f6fced99a1d633cb663fcc93e4e22a49a31f3742dd55c69cd45d4eb4f5a0f7b9d7a12d67b19c68038d4589c7c38936cbf7c29e9d9cb127ac0d3d9ffffa752320e251925eb3f9b5e462a2597dab3f1cf486d6a0b359b174d2988b1adc66bedfd5b55cd24edbba65e9b6c6ce93392454ef892c909ca54982dd1822bd34566972ce5d69e04b5290fe9781b2b436f45d3e376dcf74787738e0c3aee70efbb064a7dfebfbd6b0ddb7bd9ee5f8036d3abe8c0a10cf9d4b47abb9405f37f52136e5486061242b699c7b17569f96c45e926e60805a95905c859a985297424c2652631ec446beaeadde75d2c09903cedcdc9fde7c7e7772fa519bb6fe1cadadc5d8289fdf587974f2e2f3e9bb57b3b77043eea61ca8c834e324d389c5154f0b896f67a7bfbdfbf04a635f32e0a4f079e35c33051acb046772898f73093fb878ac4dafb9181bb9802d41af8f8f4e3e9f1c7dfc0871c77571a710e005294c01cb1f0a602604a4798f6feecc5046545e6f6cb97d3d0c98b340304cb4d0995b2a469a3141b71f121265e4544eee90afd7bcbcf2b6a61f0fba83e1b0dde90eed6f71635b4726b9d38d95ae8513dfee90366284c4351dd2b6c8defb5015c80a2e99bd801119287262af1506319fca245e382ccd62d66a01541e32e5e4f80dfe94065c308bb5d6ec244de0a1d16b24145dae251e7fc99cd4892564303f742eaee9f6d868c8cead16e29de9cd68359c30d4c905e9f9d850abf2171069d86ce1bb7ced86998734b943c2d6a6c614a3959a0d314a356daa74dbb7aed26ae7176b9adefead02386d6ad5bf0413d5ed30fe76abd8b0444b20777acc326cd6ba60875fb2c0bd607fa7e03dfc3f807fc1af298a8536ad7d681f7c6a7750dcb0ef670c7b2f445120040af534d7d986ce894fee092002c18aa763a35c4629c50fd6324bcb547ac5e745856ee5451825b967a3d0a06acb0ca585f214f7ca126de95d546c8d51eddd5576f7177b4b157b2416fa8cad04e51904dca06bf5ba03bb43d5a699ec7f9b3dfd7cf6e1b5365d4ab91a19866553d541988f3aa665b7ebc93f4c16d3e7b3536604b1c7d7fa5282d9e03307881d3c191b85ea2ab33661083d67051d116b130d9e626c32f536386db5eb121c9ea6494a45d5115432f83a902552a69e2f7d0852c86275a44ce05643ca1cf6ad2e99883ed72ab782ace727a1c75174a948194aa3e938028940ee9c16ea0a755f17cbd170c444e8ac3cd6f2f30bdd4d621fae52bc3006644c045fe11243ec069fc30d149b6451c8c09536556f8ed8dcf14081623f5864a94309a684dc0b9c450c5f095c31154996ba7cc46e6e650cbcab754d3b914d8a44e78681b1e42119ea7a857d1599546365104eb43c08b110dba57c36d10a42b2db9d897fb61f682478a0557367d3249394ee6c0dba1d9b0a61d348262c52ec1a65250991ad48a14d5e9a8e85f4924c4e3332da88a935bfe77954fc01508bc7635509951f6fe15310f9122201f1e13701e43b4148f1bedba74db3f370b8ec065c6d78ec1d706dfb343940a960e5dab5bbe4d87dc0463ed3662dfe85756a1e5d214f055d2cb180eda8994d7935db6c25a6d3176f66efce4eb569dbdcc3408f9fd6e8e036072dccf99f7ffcf3772b52c66ed3b519b1ef43f9f3fcfb85fcd975fc7fff8b7e33d4afec6f6bdfaf39022420094d45b08851075810b3ab402ed9771be29bafa535e35dc1a8a0d2be8b9c734a6405628d684c39a84f9d04498aafd20e63237f3e76a4e4d14a6e52e35d7ed47db81f59765545f2f8bdd38f1ee02d46a111eac66dc1269254fe4944a069b7c6db9e54b48dd002e9bbaa1ea86d0f47a85d8fb446f5d89398cacc4fad0e72d02a9368587c1f9301e6a749a4ac4e1aebb4d15a58154eecacd0ef1eacb893d6dc93044c5bad56f3e583478f1e159f3878f284b5ac9f6cf6887e3c7972c07239ad04d479c10f1e150295200c216ef8e261b9addc10e0788543eeb7da325bf07d46831f63e28186797719d92afc449d00d9669081baa250cf8bbf6ad0ee60469d8dc5eca13e6850a37ebb032f078fa99573faa0471032c797e862db264347baa9ddb9498af26de784a15ec03798110c7abe1a9cf4c06e98ae2ac91822b840838b114a4ea78da908eca0120e39046bc56c1e2cf2f6e6aedc51d98bbe7d0f73b94908e2004be445ff4645db1361e22258adeac58c6ed4420c467a184143edef368a1909ba2309f5fb35fbc5098a541a05b113d6ccb6d36543c48171e2a4822341e7189c673111cd8af6e47399ddaeba9d664436a77c5631fa9c88dfdb55b1bc4cbf964ed4b0d27cd869f731c4ba494dabf46b5183d266c526905914dda861b023c46b086ca2bb105030c315c123de66d11cd9eab6dea5084a8c0276bdfc11ad7c0c6e4b45ecba1251a2b7698e9a7158db9a4e461875ac1128df0ad3040e5e4c75db54651b134676e588fc9645b76a3ad763c6912c37b69e2b55eceb87e266f1911fb72973a1d26edd8e1d58bcd2a90c8bca2a9882d278ad6e078c4b949fdc52fe94e2ef40c6fc30b92afd92afb99b49fe79958840069748b0f773d18b38b98a5b04351ad35ba9277cedde6eaafad48a2580a9d7dcb463c1511591ddeaa02a401aea15961d31025fa747fa510a961571f435b3b5cb153fbf2b8ea9adf4b97497255ae51cb4c2084beedbb7a0243c3077597aa30d370154adb9c48cde3487bd1b7d4b3ec12aa6a7d33186e8176c45f3ff4ea718d9d3c00ce939e47cc57a904923d66fe28478e9812a993ae0a871c2fba88491e9a639de98465f5d8f2c7bc49e25719c0f043f70c1e58cdafc66792542bd6bd588fd8ed548ef96d9f9a32607fd140461e2cf569c170c4991f23b68e6d630e2961ab8c771b6984ad17cd78be03ed42b8c88159633139a21801b7af1a1e2fb29cafe867aecc8df0d1df6f3335a1ae2bc25db34f9fb720a56d3583f4330226537cbdf3cc3b4620016fdd3c0ece0846633b2c9a7a58d0eb7bcb349f2e48995ea4b44bc507d1591aa172797bdbb623d0b68e214e0902337d8cd50cf6e4c28f20dab44558d581151eabca2760b53e77cda943ae06479bb47c671e22052b3979bc56b572f6f372679775254bb3e9252f3a93ae3e9f6ed410f31b827a396905088d9e6881d814ea6b45d155c238690418dc4ac7dbf2f9562ea7da7e32215c7e59448e09887c7fa2a5e94e803970537d48d7ca0d58775834f4fdf7db8325f3d5f2447f8f3f6e3d97276b6a0cb19fd78faece82ff4afff8bfbf1255d1c9f85b3f79f3e74ece864f075f0f4fdf1d5d16cf9fef9d1f255f4e6c57bf5cacb0f67dd597af172b1584c262ab08b9da94cd8dca524ebe95f151d552e426d4fe02a031aea76bed5aeddb1070300eb832715a3bd1203a31242e71bb775a90f1999e1c8e49609308dccaa19d09d7e43279fdf3e25536750ff93d1d67e45aa21c47d14698efbee3177a024d2e49a62897e691fb428a637086a8803a87def6050709bfdbf9d74d4018b13d942a3b72916f9b11e54c2e9188eaf65221d4c582d64d7fc94800ea20b46af2e55edc16c1f9bcf3b312c0627acb33d75a738c1ca1f171fa56b7c8ee25cfdc783e97f01e1102d85a9200000');
INSERT INTO tonga_failures VALUES
	(2, 2, 'failed', 'expected 4, got 3', 'exit
expected 4, got 3'),
	(4, 2, 'failed', 'expected 4, got 3', 'exit
expected 4, got 3'),
	(4, 3, 'error', 'timed out after 30 s', 'timeout
timed out after 30 s'),
	(5, 2, 'failed', 'cli/version.sh:7: test 3 -eq 4', 'exit
cli/version.sh:7: test 3 -eq 4'),
	(5, 4, 'failed', 'the output differs from cli/sort.gold', 'gold
the output differs from cli/sort.gold'),
	(5, 5, 'error', 'timed out after 30 s', 'timeout
timed out after 30 s'),
	(5, 7, 'failed', '1 of 3 subtests failed', 'subtest
1 of 3 subtests failed'),
	(5, 9, 'error', 'the fixture ldap didn''t start', 'fixture
the fixture ldap didn''t start'),
	(5, 11, 'failed', 'ui/login.py:20: AssertionError: no button', 'exit
ui/login.py:20: assertionerror: no button');
INSERT INTO tonga_results VALUES
	(1, 1, 'passed', 0.01, false, false),
	(1, 2, 'passed', 0.01, false, false),
	(1, 3, 'passed', 0.01, false, false),
	(2, 1, 'passed', 0.01, false, false),
	(2, 2, 'failed', 0.01, false, false),
	(2, 3, 'passed', 0.01, false, true),
	(3, 1, 'passed', 0.01, false, false),
	(3, 2, 'passed', 0.01, false, false),
	(3, 3, 'passed', 0.01, false, false),
	(4, 1, 'passed', 0.01, false, false),
	(4, 2, 'failed', 0.01, false, false),
	(4, 3, 'error', 0.01, false, false),
	(5, 1, 'passed', 0.003, false, false),
	(5, 2, 'failed', 0.004, false, false),
	(5, 3, 'passed', 0.4, false, true),
	(5, 4, 'failed', 0.012, false, false),
	(5, 5, 'error', 30.01, false, false),
	(5, 6, 'skipped', 0.001, false, false),
	(5, 7, 'failed', 1.2, false, false),
	(5, 8, 'known-failure', 0.09, false, false),
	(5, 9, 'error', 0, false, false),
	(5, 10, 'excluded', 0, false, false),
	(5, 11, 'failed', 2.5, true, false),
	(5, 12, 'passed', 0.004, false, false),
	(5, 13, 'passed', 0.005, false, false),
	(5, 14, 'not-run', 0, false, false);
INSERT INTO tonga_runs VALUES
	(1, '6df444f10211dc5e120cb28617c417fbe547d6287b7eb847201f2ecdcb63cf8a', 'ce73e633841457f4cd85dca5a62da2c5d1ba5ebf544f9691a68f6ee16934e7be', '2027-01-01 02:30:00', 60, true, 'jdk17', 'build', 'commit0', 'jdk17
build
commit0', 3, 3, 0, 0, 0, 0, 0, 0, 0),
	(2, '2ce4bb57d09c63e21d005000854fb10e2635834ceb226359e860746f78c78132', '74ec61e784a8d0f4c943cc52320d656bb145de1b1241f94088f6defa8299406e', '2027-01-02 02:30:00', 60, true, 'jdk17', 'build', 'commit1', 'jdk17
build
commit1', 3, 2, 1, 0, 0, 0, 0, 0, 1),
	(3, '134ff437ed8dfa1c314b9167c6221498fb5fb2d6025716ab67c54f0c67ba1699', '8ae507079a58e0fde788eb48802cbae6e6d0865614e6bae1cf577e793699fe56', '2027-01-03 02:30:00', 60, true, 'jdk17', 'build', 'commit2', 'jdk17
build
commit2', 3, 3, 0, 0, 0, 0, 0, 0, 0),
	(4, '0b2b10ed45ce457d4b0a3d3bc613f196f15f97d1342f49edae85c7a9604f0f53', '7b294bbbe8a9e17dba44ab2402b7596b9d577e0376d462f3c7eeff51dae47023', '2027-01-04 02:30:00', 60, true, 'jdk17', 'build', 'commit3', 'jdk17
build
commit3', 3, 1, 1, 1, 0, 0, 0, 0, 0),
	(5, '5d5b21ba5060673ec2c8a78bbd345056d1acc2019ec0b2ba84c09bc56ba6a622', '15de47d82e62935fb7adfe5602131676c14e11665bddb035b003523fca746c7c', '2027-01-02 10:00:00', 34.21, false, 'jdk17, jdk21', 'build.example.org, lab1.example.org', '9fceb02d0ae598e95dc970b74767f19372d61af8', 'jdk17, jdk21
build.example.org, lab1.example.org
9fceb02d0ae598e95dc970b74767f19372d61af8', 14, 4, 4, 2, 1, 1, 1, 1, 1);
INSERT INTO tonga_tests VALUES
	(1, 'jdk17', 'cli/help', 'cli/help
jdk17'),
	(2, 'jdk17', 'cli/version', 'cli/version
jdk17'),
	(3, 'jdk17', 'net/fetch', 'net/fetch
jdk17'),
	(4, 'jdk17', 'cli/sort#small', 'cli/sort#small
jdk17'),
	(5, 'jdk17', 'cli/sort#huge', 'cli/sort#huge
jdk17'),
	(6, 'jdk17', 'cli/colours', 'cli/colours
jdk17'),
	(7, 'jdk17', 'lang/Parser', 'lang/parser
jdk17'),
	(8, 'jdk17', 'lang/Overflow', 'lang/overflow
jdk17'),
	(9, 'jdk17', 'net/directory', 'net/directory
jdk17'),
	(10, 'jdk17', 'net/lookup', 'net/lookup
jdk17'),
	(11, 'jdk17', 'ui/login', 'ui/login
jdk17'),
	(12, 'jdk21', 'cli/help', 'cli/help
jdk21'),
	(13, 'jdk21', 'cli/version', 'cli/version
jdk21'),
	(14, 'jdk21', 'net/fetch', 'net/fetch
jdk21');
INSERT INTO tonga_verdicts VALUES
	(1, '\x0e', '\x00', '\x00', '\x01000000007b14ae47e17a843f000002000000007b14ae47e17a843f000003000000007b14ae47e17a843f0000'),
	(2, '\x0a', '\x04', '\x08', '\x01000000007b14ae47e17a843f000002000000017b14ae47e17a843f000003000000007b14ae47e17a843f0001'),
	(3, '\x0e', '\x00', '\x00', '\x01000000007b14ae47e17a843f000002000000007b14ae47e17a843f000003000000007b14ae47e17a843f0000'),
	(4, '\x02', '\x0c', '\x00', '\x01000000007b14ae47e17a843f000002000000017b14ae47e17a843f000003000000027b14ae47e17a843f0000'),
	(5, '\x0a30', '\xb40a', '\x08', '\x0100000000fa7e6abc7493683f00000200000001fca9f1d24d62703f00000400000001fa7e6abc7493883f00000500000002c3f5285c8f023e4000000600000003fca9f1d24d62503f00000700000001333333333333f33f000008000000040ad7a3703d0ab73f000003000000009a9999999999d93f00010900000002000000000000000000000a00000005000000000000000000000b00000001000000000000044001000c00000000fca9f1d24d62703f00000d000000007b14ae47e17a743f00000e0000000600000000000000000000');
INSERT INTO tonga_version VALUES
	('1');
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
