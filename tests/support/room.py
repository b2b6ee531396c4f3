"""A room on a real workbench, and its people in a real browser."""

import os
import socket
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

from reflection.recipes import built_in
from reflection.room.rules import Rules
from reflection.schema.model import Model, Models, Price
from tests.support.app import ROOT
from tests.support.browser import settle
from tests.support.endpoint import Endpoint

PASSWORD = "planted host password"
WIFI = "127.0.0.2"
"""Stands for the classroom's network, so that no test listens beyond loopback."""
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}

_ON_WIFI = f"""
from ipaddress import IPv4Interface
from reflection.room import network
network.networks = lambda: [network.Network("Wi-Fi", IPv4Interface("{WIFI}/24"))]
"""


def on_wifi(folder: Path) -> dict[str, str]:
    """Variables for an app whose only network is `WIFI`."""
    try:
        socket.create_server((WIFI, 0)).close()
    except OSError:
        pytest.skip("This system has one loopback address only.")
    (folder / "wifi").mkdir(parents=True)
    (folder / "wifi/sitecustomize.py").write_text(_ON_WIFI)
    return {"PYTHONPATH": os.pathsep.join(map(str, (folder / "wifi", ROOT)))}


def turn_sharing_on(page: Page, password: str = PASSWORD) -> None:
    """On the Host page."""
    for name in ("password", "password_again"):
        page.locator(f".st-key-sharing-{name} input").fill(password)
    with page.expect_response("**/_redraft/pass"):
        page.locator(".st-key-sharing-on button").click()
    expect(page.locator(".st-key-host-sign-out button")).to_be_visible()
    settle(page)


def tab(page: Page, name: str) -> None:
    page.get_by_role("tab", name=name).click()
    expect(page.get_by_role("tab", name=name)).to_have_attribute("aria-selected", "true")
    settle(page)


def heard_by(page: Page) -> list[bytes]:
    """Everything that the server sends this page over its WebSockets."""
    frames: list[bytes] = []

    def keep(frame: bytes | str) -> None:
        frames.append(frame.encode() if isinstance(frame, str) else frame)

    page.on("websocket", lambda opened: opened.on("framereceived", keep))
    return frames


def rules_for(endpoint: Endpoint, price: Price | None = None, **changes: object) -> Rules:
    roles = {role: Model(name=role, base_url=endpoint.url, price=price) for role in Models.model_fields}
    usual = {"name": "Class 7", "recipes": [built_in("producer-critic")], "models": Models(**roles)}
    return Rules.of(**usual | changes)


def sign_in(page: Page, url: str, password: str = PASSWORD) -> None:
    page.goto(f"{url}/host")
    page.locator(".st-key-sign-in-password input").fill(password)
    with page.expect_response("**/_redraft/pass"):
        page.locator(".st-key-sign-in-go button").click()
    expect(page.locator(".st-key-host-sign-out button")).to_be_visible()
    settle(page)


def join(page: Page, link: str, nickname: str) -> None:
    page.goto(link)
    page.locator(".st-key-join-nickname input").fill(nickname)
    with page.expect_response("**/_redraft/pass"):
        page.locator(".st-key-join-go button").click()
    expect(page.locator(".st-key-studio-run button")).to_be_visible()
    settle(page)
