need curl
assert_equal "$(curl --silent --noproxy '*' "$HTTP_URL/index.html")" '<h1>Mālō e lelei</h1>'

run curl --silent --noproxy '*' --fail "$HTTP_URL/absent"
assert_status 22
