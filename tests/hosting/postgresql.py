"""A PostgreSQL of a test's own, which it may stop and start."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


class Cluster:
    def __init__(self, programs, folder):
        self.programs, self.folder = programs, folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        password = secrets.token_hex()
        Path(folder, "password").write_text(password)
        self.url = f"postgres://roundpost:{password}@127.0.0.1:{self.port}/postgres"
        self.owner = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.

    def run(self, program, *arguments, check=True):
        command = [self.programs / program, "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self.owner, check=check, capture_output=True, timeout=120
        )

    def start(self):
        self.run(
            "pg_ctl", "start", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {self.port} -k {self.folder} -F"
        )

    def stop(self, check=True):
        self.run("pg_ctl", "stop", "-m", "fast", check=check)


@contextmanager
def running_cluster():
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *filter(None, [shutil.which("initdb")])]
    if not found:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("This test needs PostgreSQL's initdb, which is not installed.")
    with tempfile.TemporaryDirectory() as folder:
        cluster = Cluster(Path(found[0]).parent, folder)
        if cluster.owner:
            shutil.chown(folder, cluster.owner)
        cluster.run(
            "initdb",
            "-U",
            "roundpost",
            "--pwfile",
            "password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        )
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop(check=False)
