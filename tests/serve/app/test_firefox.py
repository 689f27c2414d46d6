"""The main flow in Firefox."""

import json
from contextlib import closing

from foretext.profile import Profile
from tests.serve.app.writer import origin_of
from tests.serve.firefox import ALT, CONTROL, END, ENTER, LEFT, TAB, Firefox, launched


class Tab(Firefox):
    def open(self, address):
        super().open(address)
        self.wait("#bar[data-state=ready]")

    def wait(self, selector):
        """The middle of what it selects, once that is there."""
        script = """new Promise(function look(found) {
          const box = document.querySelector(SELECTOR)?.getBoundingClientRect();
          if (!box) return setTimeout(look, 20, found);
          found(JSON.stringify([box.x + box.width / 2, box.y + box.height / 2].map(Math.round)));
        })"""
        return json.loads(self.evaluate(script.replace("SELECTOR", json.dumps(selector))))

    def pick(self, label):
        self.click(*self.wait(f"#bar[data-state=ready] [value={label}]"))

    @property
    def text(self):
        return self.evaluate("text.value.slice(0, text.selectionEnd) + '|' + text.value.slice(text.selectionEnd)")


def test_a_message_is_written_corrected_undone_and_learned(program, serve, learned, profile_path, tmp_path_factory):
    path, url = program("FORETEXT_FIREFOX", "firefox-esr", "firefox"), serve()
    with closing(Profile(profile_path)), launched(path, tmp_path_factory.mktemp("firefox"), driver=Tab) as tab:
        tab.open(url)
        tab.type("We sat in my gar")
        tab.pick("garden")
        tab.type(".We will recieve the" + LEFT * len("ve the"))
        tab.wait("#bar[data-state=ready] [value=receive]:first-child")
        tab.type("1", holding=ALT)
        assert tab.text == "We sat in my garden. We will receive| the"
        tab.type("z", holding=CONTROL)
        assert tab.text == "We sat in my garden. We will recie|ve the"
        tab.click(*tab.wait("#redo"))
        tab.type(END + " parc")
        tab.wait("#bar[data-state=ready] [value='parcel tonight.']:first-child")
        tab.type(TAB)
        tab.open(origin_of(url))
        tab.type(ENTER)
        assert tab.text == "We sat in my garden. We will receive the parcel tonight.\n|"
        for page, content in (("compare", "#why li"), ("profile", "[aria-label='Forget parcel']")):
            tab.click(*tab.wait(f"[href='#{page}']"))
            tab.wait(content)
    assert learned().items() >= {"garden": 1, "receive": 1, "parcel": 1}.items()


def test_a_mistake_is_mended_where_the_text_box_has_it_beside_a_scroll_bar(program, serve, english, tmp_path_factory):
    text = "Thank you very much for the tea, and for all of the cakes. " * 60 + "I did not recieve it."
    load = f"import('./static/editor.js').then(({{ editor }}) => editor.load({json.dumps(text)}, {len(text)}))"
    path = program("FORETEXT_FIREFOX", "firefox-esr", "firefox")
    with launched(path, tmp_path_factory.mktemp("firefox"), driver=Tab) as tab:
        tab.open(serve(english))
        tab.evaluate(load)
        tab.click(*tab.wait("#underlines u"))
        assert "|" in tab.text[text.index("recieve") + 1 : -len("e it.")]
        tab.click(*tab.wait("#mending .replacement"))
        assert tab.text == text.replace("recieve", "receive") + "|"


def test_the_caret_is_found_in_an_input_with_padding(program, serve, tmp_path_factory):
    """Firefox counts that padding as border too."""
    script = """(() => {
      const [input, scratch] = ["input", "div"].map((tag) => document.body.appendChild(document.createElement(tag)));
      input.style.cssText = "border: 1px solid; padding: 0 20px";
      return Math.round(foretextClient.boxCaret(input)(scratch).left - input.getBoundingClientRect().left);
    })()"""
    path = program("FORETEXT_FIREFOX", "firefox-esr", "firefox")
    with launched(path, tmp_path_factory.mktemp("firefox"), driver=Tab) as tab:
        tab.open(serve())
        assert tab.evaluate(script) == 21
