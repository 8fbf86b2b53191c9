"""The Python that runs in the browser, on Pyodide, around the same engine as `check`."""
