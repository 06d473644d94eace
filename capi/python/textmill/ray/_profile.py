"""A profile of each block, and their merge."""

import pyarrow as pa
import ray.data

from textmill import Error, Profile
from textmill.options import ProfileOptions
from textmill.ray._order import in_order

_MERGED_AT_ONCE = 16


def profile(dataset: ray.data.Dataset, *, memory_budget: int | None = None) -> Profile:
    """The `Profile` that one process would make of all the rows. It has no findings."""
    options = ProfileOptions() if memory_budget is None else {"memory_budget": memory_budget}

    def profile_block(block: pa.Table) -> pa.Table:
        saved = Profile(block, **options).to_bytes()
        return pa.table({"saved": pa.array([saved], pa.large_binary())})

    shards = dataset.map_batches(
        profile_block, batch_size=None, batch_format="pyarrow", zero_copy_batch=True
    )
    # Merging as a tree keeps few profiles at a time, and copies each number only a few times.
    levels: list[list[Profile]] = [[]]
    with in_order(shards):
        for row in shards.iter_rows():
            levels[0].append(Profile.from_bytes(row["saved"]))
            for height, level in enumerate(levels):
                if len(level) == _MERGED_AT_ONCE:
                    if level is levels[-1]:
                        levels.append([])
                    levels[height + 1].append(Profile.merge(level))
                    level.clear()
    if not any(levels):
        raise Error("the dataset has no rows to profile")
    return Profile.merge(shard for level in reversed(levels) for shard in level)
