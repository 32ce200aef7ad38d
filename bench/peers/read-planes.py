"""Reads Arrow streams from standard input until it ends, makes each batch's planes a NumPy array, and prints their bytes."""
import sys

import pyarrow as pa

total = 0
while sys.stdin.buffer.peek(1):
    for batch in pa.ipc.open_stream(sys.stdin.buffer):
        total += batch["planes"].to_numpy_ndarray().nbytes
print(total)
