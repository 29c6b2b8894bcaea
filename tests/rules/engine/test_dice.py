import hashlib
import hmac
from collections import Counter

from rules.engine.dice import Cup, KeyedDice


def test_anyone_can_check_a_face_from_the_secret_and_the_label():
    cup = Cup(KeyedDice("secret"), "ada/attack1")
    cup.blow(1)
    digests = (hmac.new(b"secret", b"ada/attack1.1/hit/%d" % n, hashlib.sha256).hexdigest() for n in (1, 2))
    assert cup.roll("hit", "Ada", 1000, 2) == tuple(int(each, 16) * 1000 // 2**256 + 1 for each in digests)


def test_faces_come_evenly():
    faces = Counter(KeyedDice("secret").face(str(label), 6) for label in range(6000))
    assert set(faces) == {1, 2, 3, 4, 5, 6}
    assert sum((count - 1000) ** 2 / 1000 for count in faces.values()) < 20.5  # chi-squared, p = 0.001


def test_a_draw_moves_with_its_range():
    for label in map(str, range(50)):
        small, large = (Cup(KeyedDice("s"), label).draw("damage", "Ada", 100, high) for high in (199, 1099))
        assert (large - 100) // 10 == small - 100


def test_an_impossible_entered_face_is_noted_and_not_used():
    cup = Cup(KeyedDice("s"), "ada", {"damage": [9]})
    assert 10 <= cup.draw("damage", "Ada", 10, 20) <= 20
    assert [(roll.refused, roll.entered) for roll in cup.take()] == [(9, 0)]
