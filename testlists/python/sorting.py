"""sorted() must be stable. The testlist runs this twice, with different sizes."""

import random
import sys

count = int(sys.argv[2])
numbers = random.Random(count)
pairs = [(numbers.randrange(10), position) for position in range(count)]

assert sorted(pairs, key=lambda pair: pair[0]) == sorted(pairs)
