// Harper's marks for each line of JSON on standard input, and the time that it took. Run where harper.js is installed.
import { createInterface } from "node:readline";
import { LocalLinter } from "harper.js";
import { binary } from "harper.js/binary";

const STYLE = ["Style", "Formatting", "Capitalization", "Punctuation", "Readability", "Redundancy", "Enhancement"];
const linter = new LocalLinter({ binary });
await linter.setup();
await linter.setLintConfig({ LongSentences: false }); // Its mark would hide all others in the sentence.
for await (const line of createInterface({ input: process.stdin })) {
  const began = performance.now();
  const lints = await linter.lint(JSON.parse(line), { language: "plaintext" });
  const seconds = (performance.now() - began) / 1000;
  const marks = lints
    .filter((each) => !STYLE.includes(each.lint_kind()))
    .map((each) => [each.span().start, each.span().end, each.suggestions().map((one) => one.get_replacement_text())]);
  console.log(JSON.stringify({ seconds, marks }));
}
