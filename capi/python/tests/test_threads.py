import threading
from concurrent.futures import ThreadPoolExecutor

import textmill as tm


def test_another_thread_may_change_the_list(tok, reference):
    def fresh_rows():
        return [" ".join([word] * 300) for word in ("mill", "míll") * 200]

    rows, done = fresh_rows(), threading.Event()

    def change():
        while not done.is_set():
            rows[:] = fresh_rows()

    with ThreadPoolExecutor() as pool:
        pool.submit(change)
        try:
            batches = [tok.encode_batch(rows, threads=2) for _ in range(20)]
        finally:
            done.set()
    assert all((b["input_ids"] == reference.encode(rows[0]).ids).all() for b in batches)


def test_threads_may_share_an_epoch(news, tok, records):
    epoch = iter(tm.Loader(news, tok, text="body", batch_size=1))
    with ThreadPoolExecutor() as pool:
        parts = pool.map(lambda _: [batch["source_rows"][0] for batch in epoch], range(4))
    assert sorted(row for part in parts for row in part) == list(range(len(records)))


def test_another_thread_runs_during_a_call_and_ctrl_c_ends_it(vocab, run_python):
    # The call would take minutes, and with this interval only it can hand over the GIL.
    code = """
import signal, sys, threading
import textmill as tm

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.setswitchinterval(1000)
tok = tm.Tokenizer.load(sys.argv[1])
rows = ["the mill " * 100_000] * 1_000_000
threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
try:
    tok.count_tokens(rows)
except KeyboardInterrupt:
    print(tok.decode(tok.encode("the mill")))
"""
    assert run_python(code, vocab) == "the mill\n"


def test_python_exits_while_a_daemon_thread_encodes(vocab, run_python):
    code = """
import sys, threading, time
import textmill as tm

def encode():
    while True:
        tok.encode_batch(["the mill"] * 100)
        started.set()

class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.1)

tok, started, sys.slow_exit = tm.Tokenizer.load(sys.argv[1]), threading.Event(), SlowExit()
threading.Thread(target=encode, daemon=True).start()
print(started.wait())
"""
    assert run_python(code, vocab) == "True\n"


def test_a_forked_child_works_after_threaded_use(vocab, run_python):
    code = """
import os, sys, warnings
import textmill as tm

warnings.simplefilter("ignore")
tok, rows = tm.Tokenizer.load(sys.argv[1]), ["the mill"] * 100_000
before = tok.encode_batch(rows, threads=2)["input_ids"]
if os.fork() == 0:
    print((tok.encode_batch(rows, threads=2)["input_ids"] == before).all(), flush=True)
    os._exit(0)
os.wait()
"""
    assert run_python(code, vocab) == "True\n"
