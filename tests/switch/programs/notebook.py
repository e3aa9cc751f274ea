"""Starts a Jupyter kernel as the manual says, and prints what it prints for a cell."""

import json
import os
import sys
from pathlib import Path

from jupyter_client.manager import KernelManager

command = [sys.executable, "-m", "lastbit", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
Path("kernels/lastbit").mkdir(parents=True)
Path("kernels/lastbit/kernel.json").write_text(json.dumps({"argv": command, "language": "python"}))
os.environ |= dict.fromkeys(("JUPYTER_PATH", "IPYTHONDIR", "JUPYTER_RUNTIME_DIR"), os.getcwd())

manager = KernelManager(kernel_name="lastbit")
manager.start_kernel()
try:
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(timeout=300)
    client.execute_interactive(sys.argv[1], timeout=300)
finally:
    manager.shutdown_kernel(now=True)
