"""Where things are, relative to the checkout."""

from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = CHECKOUT / ".cache"
# Other people's data sets with known answers. They are not part of the repository.
DATA = CHECKOUT.parent / "shared" / "data"
