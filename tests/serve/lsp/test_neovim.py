"""Headless Neovim, set up as docs/editors.md says, takes suggestions by key presses."""

import os
import subprocess
import sysconfig
from contextlib import closing

import pytest

from foretext.profile import Profile
from foretext.profile.entries import Entry

# Each step waits for its condition and then presses its keys. A timer, because insert mode must stay live.
DRIVER = """
local ready = false  -- Neovim finishes attaching in scheduled calls, after the event
vim.api.nvim_create_autocmd("LspAttach", { callback = function() vim.defer_fn(function() ready = true end, 100) end })
local steps = {
  { function() return ready end, vim.env.TYPE },
  { function() return %s end, vim.env.TAKE },
  { function() return vim.fn.pumvisible() == 0 and vim.api.nvim_get_current_line():find(vim.env.AWAIT) end,
    vim.env.LEAVE },
}
vim.defer_fn(function() vim.cmd("wq") end, 20000)  -- so that a failure shows the text
vim.fn.timer_start(20, function()
  if steps[1] and steps[1][1]() then vim.api.nvim_input(table.remove(steps, 1)[2]) end
end, { ["repeat"] = -1 })
"""
MENU = "vim.fn.pumvisible() == 1"
GHOST = "#vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { type = 'virt_text' }) > 0"

# It takes the quick fix that `title` names at the second diagnostic, and waits until only the first is left.
MENDER = """
vim.ui.select = function(items, _, choose)
  choose(vim.iter(items):find(function(item) return item.action.title:find(vim.env.TITLE, 1, true) end))
end
local function shown(count) return vim.wait(20000, function() return #vim.diagnostic.get(0) == count end) end
vim.schedule(function()
  if shown(2) then
    vim.diagnostic.jump({ count = -1 })
    vim.lsp.buf.code_action()
    if shown(1) then vim.api.nvim_buf_set_lines(0, -1, -1, true, { vim.diagnostic.get(0)[1].message }) end
  end
  vim.cmd("wq")
end)
"""


@pytest.fixture
def neovim(program, documented, tmp_path):
    nvim = program("FORETEXT_NVIM", "nvim")

    def run(name, text, script, **variables):
        (tmp_path / name).write_bytes(text.encode())
        (tmp_path / "init.lua").write_text(documented("editors.md", "lua") + script)
        environment = {
            **os.environ,
            **{f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")},
            **variables,
            "FORETEXT_PROFILE": str(tmp_path / "profile.db"),
            "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
        }
        command = [nvim, "--headless", "-n", "-u", "init.lua", name]
        subprocess.run(command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, timeout=60, check=True)
        return (tmp_path / name).read_bytes().decode()

    return run


@pytest.fixture
def edit(neovim):
    def run(name, text, keys, until, take, result, then=""):
        return neovim(name, text, DRIVER % until, TYPE=keys, TAKE=take, AWAIT=result, LEAVE=then + "<Esc>:wq<CR>")

    return run


@pytest.mark.parametrize(("title", "word"), [("to “because”", "because"), ("Keep", "becuase")])
def test_a_mistake_is_mended_or_kept_by_a_quick_fix(neovim, tmp_path, title, word):
    text = "I did not recieve it.\n\n```\nbecuase\n```\n\n- 🙂 I stayed at home {} it rained.\n"
    result = neovim("note.md", text.format("becuase"), MENDER, TITLE=title)
    assert result.startswith(text.format(word) + "recieve → receive")
    assert not (tmp_path / "profile.db").exists()


def test_a_completion_after_emoji_in_a_crlf_file(edit):
    text = "a\fb\u2028c\r\n🙂é🙂 my wheel is big\r\n"
    result = edit("note.md", text, "Gflach<C-x><C-o>", MENU, "<C-n><C-y>", "wheelchair")
    assert result == text.replace("wheel", "wheelchair")


def test_a_typo_is_mended(edit):
    assert edit("note.txt", "🙂 just\n", "Gobecuas<C-x><C-o>", MENU, "<C-n><C-y>", "because") == "🙂 just\nbecause \n"


def test_a_space_opens_the_menu_in_a_wrapped_commit_message(edit):
    result = edit("COMMIT_EDITMSG", "Fix it\n\nThank you\nvery\n", "GA ", MENU, "<C-n><C-y>", "much")
    assert result == "Fix it\n\nThank you\nvery much \n"


def test_an_inline_phrase(edit, english):
    phrase = next(each.text for each in english.edits("🙂 Thank you ver", "", 12) if each.kind == "phrase")
    assert edit("note.md", "🙂 Thank you ve\n", "Ar", GHOST, "<C-l>", phrase) == f"🙂 Thank you {phrase}\n"


def test_a_correction_takes_the_rest_of_its_word_and_leaves_the_cursor_after_it(edit):
    text = "🙂 I will recieve the parcel\n"
    result = edit("note.md", text, "fca<C-x><C-o>", MENU, "<C-n><C-y>", "receive the", then="|")
    assert result == "🙂 I will receive| the parcel\n"


def test_a_correction_that_is_chosen_but_not_taken_leaves_the_word_alone(edit):
    text = "I will recieve the parcel\n"
    assert edit("note.md", text, "fca<C-x><C-o>", MENU, "<C-n>|", "|") == "I will rec|ieve the parcel\n"


def test_an_entry_of_two_lines_comes_whole(edit, tmp_path):
    with closing(Profile(tmp_path / "profile.db")) as profile:
        profile.add([Entry("12 High St, $5 ${1:a} C:\\dir\nLeeds", ";addr")])
    result = edit("note.md", "I live at\n", "A ;addr<C-x><C-o>", MENU, "<C-n><C-y>", "Leeds", then="|")
    assert result == "I live at 12 High St, $5 ${1:a} C:\\dir\nLeeds |\n"


def test_a_word_typed_in_front_of_another_leaves_that_one(edit):
    result = edit("note.md", "He is not coming\n", "fniprob<C-x><C-o>", MENU, "<C-n><C-y>", "probably")
    assert result == "He is probably not coming\n"


def test_a_pick_may_begin_before_the_word_at_the_cursor(edit, tmp_path):
    (tmp_path / "foretext-settings.json").write_text('{"languages": ["fr"]}')
    result = edit("note.md", "Je pense que\n", "A i<C-x><C-o>", MENU, "<C-n><C-y>", "qu'il")
    assert result.startswith("Je pense qu'il ")
