import json
import pickle

import pyarrow as pa
import pytest
import textmill as tm

COLUMNS = {"text": [f"rain {'sun ' * (row % 7)}" for row in range(50)]}


def rows_of(batches):
    return [batch["source_rows"].tolist() for batch in batches]


@pytest.mark.parametrize("options", [{}, {"shuffle": True, "prefetch": 2}])
@pytest.mark.parametrize("dataset", [COLUMNS, pa.table(COLUMNS)])
def test_a_checkpoint_goes_on_where_the_loop_stopped(tok, dataset, options):
    first, second, whole = (tm.Loader(dataset, tok, batch_size=4, **options) for _ in range(3))
    epochs = [rows_of(whole) for _ in range(3)]
    assert first.state_dict()["batches_done"] == 0
    rows_of(first)
    assert (first.state_dict()["epoch"], first.next_epoch) == (1, 1)
    for step, _ in enumerate(first, 1):
        if step == 5:
            break
    second.load_state_dict(json.loads(json.dumps(first.state_dict())))
    second.set_epoch(1)
    copy = pickle.loads(pickle.dumps(second))
    for loader in (second, copy):
        assert loader.next_epoch == 1
        assert [rows_of(loader), rows_of(loader)] == [epochs[1][5:], epochs[2]]


def test_setting_the_next_epoch_ends_one_that_was_cut_short(tok):
    loader = tm.Loader(COLUMNS, tok, batch_size=4)
    next(iter(loader))
    loader.set_epoch(1)
    assert (loader.state_dict()["epoch"], loader.state_dict()["batches_done"]) == (1, 0)


def test_ranks_share_an_epoch(tok):
    ranks = [tm.Loader(COLUMNS, tok, batch_size=8, rank=rank, world_size=3) for rank in range(3)]
    assert [len(loader) for loader in ranks] == [3, 3, 3]
    served = [row for loader in ranks for rows in rows_of(loader) for row in rows]
    assert len(served) == 51
    assert set(served) == set(range(50))
    assert sum(b.counters.get("rows_repeated", 0) for loader in ranks for b in loader) == 1


def test_an_epoch_seeks(tok):
    epoch = tm.Loader(COLUMNS, tok, batch_size=16, store=True).epoch(0)
    epoch.seek(3)
    assert (epoch.steps, rows_of(epoch)) == (4, [[48, 49]])


def test_a_state_of_another_loader_is_refused(tok):
    loader = tm.Loader(COLUMNS, tok, shuffle=True)
    with pytest.raises(tm.Error, match='"seed" 1, and this loader has 1234'):
        loader.load_state_dict(tm.Loader(COLUMNS, tok, shuffle=True, seed=1).state_dict())
    with pytest.raises(tm.Error, match="format_version"):
        loader.load_state_dict({})
    with pytest.raises(TypeError, match=r"textmill\.torch\.DataLoader"):
        loader[0]


def test_a_loader_of_a_dataset_object_pickles(tok, news):
    loader = tm.Loader(tm.Dataset(news), tok, text="title", shuffle=True)
    assert rows_of(pickle.loads(pickle.dumps(loader))) == rows_of(loader)
    with pytest.raises(TypeError, match="give a path or a table"):
        pickle.dumps(tm.Dataset.from_bytes(b"a", "a.txt"))
