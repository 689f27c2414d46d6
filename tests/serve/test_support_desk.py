"""docs/support-desk.md, step by step, on a small export. The tickets are model-written."""

import csv
import json
import re
import shlex
import subprocess
import sys
from itertools import product

import httpx
import pytest
from playwright.sync_api import expect

from foretext.cli import main
from tests.test_docs import ROOT, blocks

PAGE = ROOT / "docs/support-desk.md"
[SERVICE] = blocks(PAGE, "ini")
PARTS = ("drip tray", "water tank", "milk jug", "steam wand", "filter basket", "power cable")
FAULTS = ("leaks", "is cracked", "rattles", "is missing", "does not fit", "has come loose", "smells odd")


def export():
    rows = list(csv.reader(blocks(PAGE, "csv")[0].splitlines()))
    rows += [["1041", "agent", "Dear Ms Quenzibar, your parcel is on its way."]] * 6  # one long ticket
    for ticket, (part, fault) in enumerate(product(PARTS, FAULTS)):
        question = f"My {part} {fault}, which is flibbersome."
        reply = (
            f"Hello,\nI am sorry to hear that your {part} {fault}. Please send us a photo of the {part}. "
            f"The Brewmatic Aurora has a stronger one, and we guarantee it.\n> {question}"
        )
        rows += [[ticket, "customer", question], [ticket, "agent", reply]]
    return rows


@pytest.fixture(scope="module")
def folder(torch, tmp_path_factory):
    """Steps 1 to 3."""
    folder = tmp_path_factory.mktemp("desk")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        with open("tickets.csv", "w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(export())
        exec(blocks(PAGE, "py")[0], {})
        assert main(shlex.split(blocks(PAGE, "bash")[0])[1:]) == 0
        (folder / "entries.csv").write_text(blocks(PAGE, "csv")[1])
        (folder / "blocked.txt").write_text(next(each for each in blocks(PAGE, "text") if each.startswith("#")))
        yield folder


@pytest.fixture(scope="module")
def server(folder, serving):
    """Step 4's command, in the folder that has its files."""
    command = re.search("^ExecStart=(.*)", SERVICE.replace("\\\n", ""), re.MULTILINE)[1]
    with serving(*shlex.split(command)[1:]) as server:
        yield server


def test_the_desks_model_saves_more_presses(folder, capsys):
    figures = []
    for line in blocks(PAGE, "bash")[1].splitlines():
        assert main([*shlex.split(line)[1:], "--json"]) == 0
        figures.append(json.loads(capsys.readouterr().out)["presses"])
    english, desk = figures
    assert desk > english


def test_the_service_offers_the_agents_words_and_no_others(server):
    def offered(before, context=""):
        body, headers = {"before": before, "context": context}, {"Host": "desk.example.org"}
        answer = httpx.post(f"{server.url}/api/edits", json=body, headers=headers, timeout=60)
        return "|".join(each["text"] for each in answer.raise_for_status().json()["edits"])

    assert "Brewmatic" in offered("The Brewm") and "Kind regards,\nThe Brewmatic team" in offered("sig")
    assert "flibbersome" not in offered("which is flib") and "Quenzibar" not in offered("Dear Ms Quenz")
    assert "Aurora" not in offered("The Brewmatic Au", "When is the Brewmatic Aurora out?")
    assert "guarantee " not in offered("and we guar")


def test_the_reply_box_takes_a_name_from_the_message(server, chromium):
    with chromium.new_page() as page:
        page.route("**/ticket", lambda route: route.fulfill(content_type="text/html", body=blocks(PAGE, "html")[0]))
        page.goto(f"{server.url}/ticket")
        reply = page.get_by_role("textbox", name="Reply")
        reply.press_sequentially("Dear Ms Zor")
        page.get_by_role("button", name="Zorvikk", exact=True).click(timeout=60_000)
        expect(reply).to_have_value("Dear Ms Zorvikk")


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")
def test_systemd_accepts_the_service_file(program, tmp_path):
    unit = tmp_path / "foretext.service"
    unit.write_text(SERVICE.replace("/opt/foretext/bin/foretext", sys.executable))  # It must name a file that exists.
    command = [program("FORETEXT_SYSTEMD_ANALYZE", "systemd-analyze"), "verify", unit]
    verified = subprocess.run(command, capture_output=True, text=True, check=False)
    assert verified.returncode == 0 and unit.name not in verified.stderr, verified.stderr


def test_nginx_accepts_the_location(program, tmp_path):
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    server = f"server {{ listen unix:socket;\n{blocks(PAGE, 'nginx')[0]} }}"
    (tmp_path / "nginx.conf").write_text(f"pid pid; events {{}} http {{ access_log off; {folders} {server} }}")
    command = [program("FORETEXT_NGINX", "nginx"), "-t", "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert checked.returncode == 0, checked.stderr
