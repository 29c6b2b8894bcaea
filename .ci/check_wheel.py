"""Builds a wheel from the sdist, installs it in a new environment, and uses it from another folder."""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

ROOT = Path(__file__).resolve().parent.parent


def install(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "build", "--quiet", "--outdir", folder, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    (wheel,) = folder.glob("*.whl")
    pip = [folder / "venv/bin/pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "-c", ROOT / "constraints.txt", wheel], check=True)
    return folder / "venv/bin/roundpost"


def check(site: httpx.Client) -> None:
    page = site.get("/login/").raise_for_status().text
    assets = re.findall(r'"(/static/[^"]+)"', page)
    assert any(asset.endswith(".css") for asset in assets), "The page has no styles."
    for asset in assets:
        reply = site.get(asset).raise_for_status()
        assert "immutable" in reply.headers["Cache-Control"], f"{asset} is not cacheable."
        if asset.endswith(".css"):
            assert reply.headers.get("Content-Encoding") == "gzip", f"{asset} is not compressed."

    ours = "Accounts are for GMs."  # Django's own catalogues cannot translate this.
    assert ours in page
    for language in ("hu", "pl"):
        translated = site.get("/login/", headers={"Accept-Language": language}).raise_for_status().text
        assert ours not in html.unescape(translated), f"The page is not translated into {language}."


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = [install(folder), "serve", "--port", "0"]
        environment = {"PATH": os.environ["PATH"], "ROUNDPOST_DATA": str(folder / "data")}
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                address = re.search(r"http://\S+", server.stdout.readline())
                assert address, "The server did not start."
                with httpx.Client(base_url=address[0], timeout=30, trust_env=False) as site:
                    check(site)
            finally:
                server.terminate()
    print("The wheel serves its pages, styles and translations.")


if __name__ == "__main__":
    main()
