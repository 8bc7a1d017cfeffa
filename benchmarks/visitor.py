"""A server on loopback, and a visitor who speaks its protocol without the cost of a browser."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

APP = ("-m", "tokenprism", "app")
_TIMEOUT_SECONDS = 600


class Server(NamedTuple):
    port: int
    process: int
    started: float


@contextmanager
def serving(*arguments: str, **environment: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    options += ["--server.enableXsrfProtection=false", "--browser.gatherUsageStats=false"]
    command, started = [sys.executable, *(arguments or APP), *options], time.perf_counter()
    with subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.01)
            yield Server(port, process.pid, started)
        finally:
            process.kill()


class Visitor:
    def __init__(self, server: Server) -> None:
        self._address = f"127.0.0.1:{server.port}"
        self._socket = connect(
            f"ws://{self._address}/_stcore/stream",
            max_size=None,
            compression=None,
            ping_interval=None,
            proxy=None,
            legacy=True,  # It outlives any one block.
        )
        self._screen = self._session = ""
        self._widgets: dict[str, str] = {}
        self.errors: list[str] = []

    def close(self) -> None:
        self._socket.close()

    def open(self, screen: str, query: str = "") -> float:
        """The seconds until the whole screen has arrived."""
        self._screen, message = screen.replace("overview", ""), BackMsg()
        message.rerun_script.query_string = query
        return self._run(message)

    def move(self, name: str, value: float | str | bool) -> float:
        """Set the slider, number, text or toggle that has this in its key."""
        message = BackMsg()
        widget = message.rerun_script.widget_states.widgets.add(id=self._widget(name))
        if isinstance(value, bool):
            widget.bool_value = value
        elif isinstance(value, str):
            widget.string_value = value
        elif self._widgets[widget.id] == "slider":
            widget.double_array_value.data.append(value)
        else:
            widget.double_value = value
        return self._run(message)

    def upload(self, name: str, data: bytes) -> float:
        asking = BackMsg()
        asking.file_urls_request.request_id, asking.file_urls_request.session_id = (
            "1",
            self._session,
        )
        asking.file_urls_request.file_names.append(name)
        self._socket.send(asking.SerializeToString())
        (urls,) = next(
            m for m in self._messages() if m.HasField("file_urls_response")
        ).file_urls_response.file_urls
        address = f"http://{self._address}{urls.upload_url}"
        requests.put(
            address, files={"file": (name, data)}, timeout=_TIMEOUT_SECONDS
        ).raise_for_status()
        message = BackMsg()
        widget = message.rerun_script.widget_states.widgets.add(id=self._widget("corpus-uploader"))
        widget.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(data), file_id=urls.file_id, file_urls=urls
        )
        return self._run(message)

    def _widget(self, name: str) -> str:
        return next(key for key in self._widgets if name in key)

    def _messages(self) -> Iterator[ForwardMsg]:
        while True:
            data = self._socket.recv(_TIMEOUT_SECONDS)
            assert isinstance(data, bytes)
            yield ForwardMsg.FromString(data)

    def _run(self, request: BackMsg) -> float:
        request.rerun_script.page_name, started = self._screen, time.perf_counter()
        self._socket.send(request.SerializeToString())
        self._widgets.clear()
        for message in self._messages():
            if message.HasField("script_finished"):
                break
            self._session = message.new_session.initialize.session_id or self._session
            element = message.delta.new_element
            kind = element.WhichOneof("type")
            if kind and (key := getattr(getattr(element, kind), "id", "")):
                self._widgets[key] = kind
            if kind == "exception" or 'class="tp-error"' in element.html.body:
                self.errors.append(element.html.body or "an exception")
        return time.perf_counter() - started
