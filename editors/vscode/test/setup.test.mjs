// The package without the server, from an untrusted workspace to the first answer.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Editor, server } from "./editor.mjs";

const editor = new Editor();
const trace = path.join(editor.folder, "the build script ran");
const SETTINGS = { "security.workspace.trust.startupPrompt": "never" };

before(async () => {
  await editor.start({ hasServer: false, settings: { ...SETTINGS, "opaque-lsp.server.path": server } });
  const script = `fn main() { std::fs::write(${JSON.stringify(trace)}, "").unwrap(); }`;
  fs.writeFileSync(path.join(editor.project, "build.rs"), script);
});

afterEach((t) => editor.screenshot(`after ${t.name}`));

after(() => editor.stop());

test("the extension is off in an untrusted workspace", async () => {
  await editor.open("lib.rs");
  await editor.run("View: Show Extensions");
  await editor.page.locator(".extensions-search-container .view-line").first().click();
  await editor.page.keyboard.insertText("@workspaceUnsupported opaque");
  const disabled = editor.page.locator(".pane", { hasText: "Disabled in Restricted Mode" });
  await disabled.locator(".name", { hasText: "opaque-lsp" }).waitFor();
  assert.equal(await editor.page.locator(".statusbar-item", { hasText: "opaque-lsp" }).count(), 0);
  assert.ok(!fs.existsSync(trace));
});

test("once it is trusted, the server that the setting names loads the project", async () => {
  await editor.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await editor.page.getByRole("button", { name: "Trust", exact: true }).click();
  await editor.page.keyboard.press("Escape");
  await editor.open("lib.rs");
  await editor.status("old solver");
  await editor.hover("fn words", "impl", "SplitWhitespace<'_>");
  assert.ok(fs.existsSync(trace));
});

test("the server restarts on command", async () => {
  await editor.run("opaque-lsp: Restart Server");
  await editor.run("opaque-lsp: Show Log");
  await editor.page.locator(".output-view .view-line", { hasText: "starting" }).nth(1).waitFor();
  await editor.status("old solver");
});

test("a server that is killed comes back, with its answers", async () => {
  await editor.open("lib.rs");
  await editor.hover("fn words", "impl", "SplitWhitespace<'_>");
  const killed = editor.serverProcesses();
  assert.equal(killed.length, 1);
  process.kill(killed[0], "SIGKILL");
  await editor.hover("fn initials", "impl", "Chars<'name>");
  await editor.status("old solver");
  assert.equal(editor.serverProcesses().filter((id) => id !== killed[0]).length, 1);
});

test("the count of skipped bodies leads to each, with the reason", async () => {
  fs.appendFileSync(path.join(editor.project, "src/upload.rs"), "pub fn later() { not_written_yet() }\n");
  await editor.page.locator(".statusbar-item", { hasText: "1 skipped" }).click();
  await editor.page
    .locator(".quick-input-list .monaco-list-row", { hasText: "`not_written_yet` is not resolved" })
    .click();
  await editor.line("pub fn later").waitFor();
  await editor.cursorAt("Col 18");
});

test("the manifest's setting holds until the user sets one, be it the default", async () => {
  fs.appendFileSync(path.join(editor.project, "Cargo.toml"), '\n[package.metadata.opaque-lsp]\nsolver = "next"\n');
  await editor.status("next solver");
  editor.configure({ ...SETTINGS, "opaque-lsp.server.path": server, "opaque-lsp.solver": "auto" });
  await editor.status("old solver");
});

test("a missing server is named, with the fix", async () => {
  editor.configure({ ...SETTINGS, "opaque-lsp.server.path": "/no/such/server" });
  await editor.status("stopped");
  await editor.page.locator(".notification-toast", { hasText: /no program at "\/no\/such\/server"/ }).waitFor();
});
