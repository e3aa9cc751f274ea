"""Prints a sum that only exact() gets right, from each place where PyTorch may run."""

import _thread
import ctypes
import importlib
import os
import queue
import sys
import threading
from concurrent.futures import ThreadPoolExecutor


def total(*_):
    return sys.modules["torch"].tensor([1e30, 1, -1e30]).sum().item()


earlier = ThreadPoolExecutor(1)
earlier.submit(int).result()
importer = threading.Thread(target=importlib.import_module, args=["lastbit.torch"])
importer.start()
importer.join()
print("main", total())
print("earlier", earlier.submit(total).result())
print("later", ThreadPoolExecutor(1).submit(total).result())
results = queue.Queue()
_thread.start_new_thread(lambda: results.put(total()), ())
print("raw", results.get())

torch, ours = importlib.import_module("torch"), importlib.import_module("lastbit.torch")
x = torch.ones(1, requires_grad=True)
earlier.submit((x.expand(3) * torch.tensor([1e30, 1, -1e30])).sum().backward).result()
print("backward", x.grad.item())

with ours.exact(allow="aten::igammac"):
    torch.igammac(x.detach(), x.detach())
torch.igamma(x.detach(), x.detach())
try:
    torch.igammac(x.detach(), x.detach())
except ours.InexactError:
    print("after_a_block", total())

a = torch.tensor([[k % 7 / 7 for k in range(300)]] * 300)
before = set(os.listdir("/proc/self/task"))
product = a @ a  # on a team of threads, which a forked worker lacks
assert set(os.listdir("/proc/self/task")) - before
loader = torch.utils.data.DataLoader([0], num_workers=1, collate_fn=lambda _: (total(), a @ a))
((found, again),) = loader
print("loader", found * again.equal(product))

print("compiled", torch.compile(torch.sum)(torch.tensor([1e30, 1, -1e30])).item())

assert torch.get_num_threads() == 2
torch.set_num_threads(3)
assert torch.get_num_threads() == 3
assert (a @ a).equal(product)
print("threads", float(ctypes.CDLL(None).omp_get_max_threads()))
