// A service of three crates, with registry crates and procedural macros, and no sources of std at hand.
// rust-analyzer runs beside.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Editor, retry } from "./editor.mjs";

const editor = new Editor();
const project = path.join(import.meta.dirname, "../../../test-fixtures/workspaces/parcels");
const settings = {
  "security.workspace.trust.enabled": false,
  "opaque-lsp.server.env": { RUST_SRC_PATH: "" },
  "opaque-lsp.lens.enable": false,
  "editor.stickyScroll.enabled": false,
  "editor.formatOnSave": true,
  "editor.codeActionsOnSave": { "source.fixAll.opaque-lsp": "explicit" },
};
const SCOPED = /let count = \{[^}]*\};/;
const HELD = ["let mut visits = self.visits.lock().unwrap();", "*visits += 1;", "let count = *visits;"];

before(async () => {
  await editor.start({ hasServer: true, hasRustAnalyzer: true, settings, project });
  await editor.open("store/src/lib.rs");
  await editor.status("old solver");
});

afterEach((t) => editor.screenshot(`after ${t.name}`));

after(() => editor.stop());

test("a hover sees through a procedural macro, a registry crate and the sources of std that were installed", async () => {
  await editor.hover("fn heaviest", "async", /is Send/);
  // The embedded std has no layouts.
  await editor.hover("fn ids", "impl", "takes 32 bytes");
});

test("a guard marks its own line and the closed callers in other crates, until one keystroke fixes them", async () => {
  const file = path.join(editor.project, "store/src/lib.rs");
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(SCOPED, HELD.join("\n        ")));
  await editor.run("View: Toggle Primary Side Bar Visibility");
  await editor.run("View: Focus Problems");
  const problems = editor.page.locator(".markers-panel .monaco-list-row");
  await problems.filter({ hasText: "api/src" }).first().waitFor();
  await editor.page.locator(".part.panel .viewpane-filter input").fill("store/src");
  await problems.filter({ hasText: "lives across the `.await` below" }).first().waitFor();

  await editor.open("store/src/lib.rs");
  await retry(async (timeout) => {
    await editor.page.keyboard.press("Escape");
    await editor.goTo("let mut visits", "visits");
    await editor.page.keyboard.press("ControlOrMeta+.");
    await editor.page.locator(".action-widget .focused", { hasText: "block" }).waitFor({ timeout });
  });
  await editor.screenshot("guilty line");
  await editor.page.keyboard.press("Enter");
  await editor.problems({ errors: 0, warnings: 0 });
  await editor.page.keyboard.press("ControlOrMeta+s");
  await editor.page.locator(".tab.dirty").waitFor({ state: "detached" });
});

test("a hover has rust-analyzer's answer and ours", async () => {
  const hover = await editor.hover("pub fn ids", "impl", "takes 32 bytes");
  await hover.getByText("IntoIter").first().waitFor();
  await editor.hover("let heading", "heading", "let heading");
});

test("one save applies our fix and rust-analyzer's formatting", async () => {
  const file = path.join(editor.project, "store/src/lib.rs");
  await editor.page.keyboard.press("Escape");
  await editor.goTo("pub async fn settle", "pub");
  await editor.page.keyboard.insertText("pub fn   letters(text:&str)->impl Iterator<Item=char>+use<>{text.chars()}\n");
  await editor.problems({ errors: 1, warnings: 0 });
  await editor.page.keyboard.press("ControlOrMeta+s");
  await editor.page.locator(".tab.dirty").waitFor({ state: "detached" });
  const saved = fs.readFileSync(file, "utf8");
  assert.match(
    saved,
    /pub fn letters\(text: &str\) -> impl Iterator<Item = char> \+ use<'_> \{\n {4}text\.chars\(\)\n\}/,
  );
  await editor.problems({ errors: 0, warnings: 0 });
});
