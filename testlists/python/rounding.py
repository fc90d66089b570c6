"""Halves round to the even neighbour. What this prints must equal rounding.gold."""

for half in (0.5, 1.5, 2.5, -0.5):
    print(half, round(half))
