"""Answers the page's requests on this Python, without what a browser lacks. It is a script."""

import _thread
import json
import os
import signal
import subprocess
import sys
import threading
import time
from importlib import metadata

folder, *wheels = sys.argv[1:]
sys.path.insert(0, f"{folder}/libraries")
installed = metadata.packages_distributions()
shipped = {
    name
    for name, providers in installed.items()
    if any(provider.lower().replace("_", "-") in wheels for provider in providers)
}
shipped |= {name.removesuffix(".py") for name in os.listdir(sys.path[0])}
missing = {*installed} - shipped - sys.stdlib_module_names
for name in {*missing, "resource", "_multiprocessing", "pwd", "grp"}:
    sys.modules[name] = None


def refuse(*arguments, **keywords):
    raise RuntimeError("A browser has no threads and no processes.")


threading.Thread.start = subprocess.Popen.__init__ = os.fork = refuse
sys.platform = "emscripten"

from autograder.site.browser import commands  # noqa: E402

assert commands.__file__.startswith(folder)
answer = commands.start(folder, time.process_time, lambda: None)
signal.signal(signal.SIGALRM, lambda *_: _thread.interrupt_main())
signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
for line in sys.stdin:
    print(json.dumps(json.loads(answer(line))), flush=True)
signal.setitimer(signal.ITIMER_REAL, 0)
