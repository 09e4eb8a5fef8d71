"""The chain of five saxpy calls under torch.compile, timed as bench/main.c times a job.

Usage: python3 torch_chain.py [BROOK_MILLISECONDS]
"""
import sys
import time

import torch

ROUNDS, MOST_RUNS, SECONDS_PER_ROUND = 3, 9, 0.15
ON_GPU = torch.cuda.is_available()


def chain(x, y):
    for _ in range(5):
        y = 3 * x + y
    return y


def chain_in_place(x, y):
    for _ in range(5):
        y.add_(x, alpha=3)
    return y


def run_once(function, x, y):
    start = time.perf_counter()
    result = function(x, y)
    if ON_GPU:
        torch.cuda.synchronize()
    return time.perf_counter() - start, result


def measure(title, function):
    x, y = (torch.rand(1 << (26 if ON_GPU else 24), device="cuda" if ON_GPU else "cpu") for _ in "xy")
    expected = 15 * x.double() + y.double()
    compiled = torch.compile(function)
    if (run_once(compiled, x, y)[1] - expected).abs().max() > 1e-6 * expected.max():
        sys.exit(f"{title}: WRONG")
    times = []
    for _ in range(ROUNDS):
        time.sleep(0.03)
        first = len(times)
        while len(times) - first < MOST_RUNS and sum(times[first:]) < SECONDS_PER_ROUND:
            times.append(run_once(compiled, x, y)[0])
    milliseconds = 1e3 * sorted(times)[len(times) // 2]
    line = f"{title:26} {milliseconds:9.3f} ms under torch.compile"
    if len(sys.argv) > 1:
        ratio = milliseconds / float(sys.argv[1])
        line += f" | {ratio:.2f}x ({'meets' if ratio >= 1 else 'MISSES'} 1.00)"
    print(line)


measure("chain of 5, in place", chain_in_place)
measure("chain of 5, temporaries", chain)
