"""The original's own figures. The house's are in `house.py`."""

SIDES = 1000
MOST_ACTIONS = 3
MOST_WITH_LONG_WEAPON = 2
OFF_HAND = -200

PANIC_ABOVE = 80  # success, in per cent
FEARLESS_ABOVE = 100  # a monster's level
STUN_FROM = 80  # success of a charge or kick

SADDLE = -200
SKILL_STEP = 20  # how much of a penalty each level of a skill cancels
AT_RIDER = -100
RIDERS_DODGE = -200
STRAY_WITHIN = 50
STRAY_DAMAGE = 100
SHAKEN_FROM = 500  # a mount's loss that calls for a riding test
RIDING_TEST = -200
CARE_STEP = 10
RUN_UP = 20  # metres
CHARGE_TO_HIT = -200
CHARGE_DAMAGE = 400
