"""What a stateful part gives from `export` and takes in `restore`.

A value is an array, a further `State`, or anything that JSON can hold but a mapping. Keys have no
`/`. An empty `State` is not stored. Arrays may be the part's own, so they are saved at once.
"""

from typing import Any

State = dict[str, Any]
