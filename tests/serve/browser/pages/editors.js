// Each function makes an editor in `parent` with some lines, and returns a function that reads the editor's own state.

import { createEmptyHistoryState, registerHistory } from "@lexical/history";
import { registerRichText } from "@lexical/rich-text";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";
import { baseKeymap, toggleMark } from "prosemirror-commands";
import { history, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import Quill from "quill";
import { createElement, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

const child = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));

child(document.head, "style").textContent = `
  textarea, [contenteditable] { display: block; width: 700px; height: 200px; overflow: auto; font: 16px/24px serif; }
  .ql-editor, .ProseMirror { white-space: pre-wrap; }
  p { margin: 0; }`;

window.editors = {
  textarea(parent, lines) {
    const area = child(parent, "textarea", { value: lines.join("\n") });
    return () => area.value;
  },

  react(parent, lines) {
    let state;
    function Controlled() {
      const [value, setValue] = useState(lines.join("\n"));
      state = value;
      return createElement("textarea", { value, onChange: (event) => setValue(event.target.value) });
    }
    flushSync(() => createRoot(parent).render(createElement(Controlled)));
    return () => state;
  },

  contenteditable(parent, lines) {
    const box = child(parent, "div", { contentEditable: true });
    for (const line of lines) child(box, "div").append(line || document.createElement("br"));
    return () => [...box.childNodes].map((line) => line.textContent).join("\n");
  },

  quill(parent, lines) {
    const quill = new Quill(child(parent, "div"));
    quill.setText(`${lines.join("\n")}\n`);
    quill.history.clear();
    return () => quill.getText().slice(0, -1);
  },

  prosemirror(parent, lines) {
    const paragraphs = lines.map((line) => schema.node("paragraph", null, line ? schema.text(line) : null));
    const keys = { "Mod-z": undo, "Mod-b": toggleMark(schema.marks.strong) };
    const plugins = [history(), keymap(keys), keymap(baseKeymap)];
    const state = EditorState.create({ doc: schema.node("doc", null, paragraphs), plugins });
    const view = new EditorView(parent, { state });
    return () => view.state.doc.content.content.map((paragraph) => paragraph.textContent).join("\n");
  },

  lexical(parent, lines) {
    const editor = createEditor({ onError: reportError });
    editor.setRootElement(child(parent, "div", { contentEditable: true }));
    registerRichText(editor);
    registerHistory(editor, createEmptyHistoryState(), 300);
    const paragraph = (line) => $createParagraphNode().append(...(line ? [$createTextNode(line)] : []));
    editor.update(() => $getRoot().append(...lines.map(paragraph)), { discrete: true });
    const text = () => $getRoot().getChildren().map((each) => each.getTextContent());
    return () => editor.getEditorState().read(text).join("\n");
  },
};
