assert_equal "$(echo a:b:c | cut -d: -f2)" b
assert_equal "$(echo tonga | tr a-z A-Z)" TONGA
assert_equal "$(printf 'x\nx\ny\n' | uniq | paste -s -d, -)" x,y
