"""The sheet, the mount and the house figures of Kroniki Fallathanu's 1000-point rules."""

from characters.sheets.fallathan.house import FallathanHouse
from characters.sheets.fallathan.mount import Mount
from characters.sheets.fallathan.sheet import FallathanSheet

__all__ = ["FallathanHouse", "FallathanSheet", "Mount"]
