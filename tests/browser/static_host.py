"""A host of static files that sets no special headers, for the browser app."""

import functools
import http.server
import threading
from pathlib import Path
from typing import Any


class StaticHost:
    """Serves the folder `app` under its own name, so that the app is not at the root."""

    def __init__(self, app: Path) -> None:
        # The files that were sent, by their paths in the app.
        self.sent: list[str] = []
        sent = self.sent

        class Handler(http.server.SimpleHTTPRequestHandler):
            def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
                if code == 200:
                    sent.append(self.path.removeprefix(f"/{app.name}/") or "index.html")

            def log_message(self, format: str, *values: Any) -> None:
                pass

        handler = functools.partial(Handler, directory=str(app.parent))
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.address = f"http://127.0.0.1:{self.server.server_port}/{app.name}/"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def stop(self) -> None:
        self.server.shutdown()
        self.server.server_close()
