import os
import shutil
import threading
import time
import uuid
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

for module in ("pyspark", "boto3", "lxml", "warcio", "moto"):
    pytest.importorskip(module, reason="needs the dev extra")


@pytest.fixture(scope="session")
def s3_endpoint():
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture(scope="module", autouse=True)
def loopback_only(s3_endpoint):
    """Point boto and Spark at this machine, and hide any real AWS set-up from them."""
    environment = {
        "AWS_ENDPOINT_URL": s3_endpoint,
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "BOTO_CONFIG": os.devnull,
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
        "SPARK_LOCAL_IP": "127.0.0.1",
        # These JVMs live for seconds, so a quick start matters more than peak speed.
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dspark.ui.enabled=false",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in environment.items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="session")
def java():
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java 17")


@pytest.fixture
def bucket(s3_endpoint):
    import boto3

    s3 = boto3.session.Session().resource("s3", endpoint_url=s3_endpoint)
    return s3.create_bucket(Bucket=f"test-{uuid.uuid4().hex}")


class FaultyServer(ThreadingHTTPServer):
    """Serves `files`, after playing each path's `faults` in turn. Logs when requests came."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), FaultyHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.faults = defaultdict(list)
        self.requests = defaultdict(list)
        self.closing = threading.Event()


class FaultyHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests[self.path].append(time.monotonic())
        fault = server.faults[self.path].pop(0) if server.faults[self.path] else None
        body = server.files.get(self.path)
        if fault == "silence":
            server.closing.wait()
            return
        status = fault if isinstance(fault, int) else 404 if body is None else 200
        body = body if status == 200 else b""
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", "30")
        if fault != "cut, no length":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) * 2 // 3] if str(fault).startswith("cut") else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with FaultyServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
