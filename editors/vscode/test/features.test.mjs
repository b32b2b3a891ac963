// The package with the server inside, in a trusted workspace.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Editor, retry } from "./editor.mjs";

const editor = new Editor();
const SETTINGS = { "security.workspace.trust.enabled": false, "opaque-lsp.diagnostics.workspace": false };

before(async () => {
  await editor.start({ hasServer: true, settings: SETTINGS });
  await editor.open("lib.rs");
  await editor.status("old solver");
});

afterEach(async (t) => {
  await editor.screenshot(`after ${t.name}`);
  await editor.page.keyboard.press("Escape");
});

after(() => editor.stop());

async function forgetCapture() {
  await editor.goTo("fn initials", "'name> {");
  for (let left = "'name".length; left > 0; left--) await editor.page.keyboard.press("Delete");
  await editor.problems({ errors: 1, warnings: 0 });
}

test("hover gives the hidden type", async () => {
  const hover = await editor.hover("fn words", "impl", "SplitWhitespace<'_>");
  assert.equal(await hover.locator(".monaco-tokenized-source").first().innerText(), "SplitWhitespace<'_>");
});

test("a diagnostic appears and clears as the text changes", async () => {
  await forgetCapture();
  await editor.page.keyboard.press("F8");
  await editor.page.locator(".marker-widget", { hasText: "E0700" }).waitFor();
  await editor.screenshot("diagnostic");
  await editor.page.keyboard.press("Escape");
  await editor.goTo("fn initials", "'name> {");
  await editor.page.keyboard.insertText("'name");
  await editor.problems({ errors: 0, warnings: 0 });
});

test("a quick fix removes a problem", async () => {
  await forgetCapture();
  await retry(async (timeout) => {
    await editor.page.keyboard.press("Escape");
    await editor.goTo("name.chars", "name");
    await editor.page.keyboard.press("ControlOrMeta+.");
    await editor.page.locator(".action-widget .focused", { hasText: "use<'name>" }).waitFor({ timeout });
  });
  await editor.screenshot("quick fix");
  await editor.page.keyboard.press("Enter");
  await editor.line("+ use<'name> {").waitFor();
  await editor.problems({ errors: 0, warnings: 0 });
});

test("a lens peeks at the defining uses", async () => {
  const uses = editor.page.locator(".peekview-widget .referenceMatch");
  // A lens that is being replaced does nothing.
  await retry(async (timeout) => {
    await editor.page.keyboard.press("Escape");
    await editor.page.locator(".codelens-decoration a", { hasText: "2 defining uses" }).first().click();
    await uses.getByText("u64::from(count)").waitFor({ timeout });
  });
  assert.deepEqual(await uses.allInnerTexts(), ["return 0_u64;", "u64::from(count)"]);
});

test("hover on an await tells what is held there", async () => {
  await editor.open("upload.rs");
  await editor.hover("send(&chunk)", "await", "chunk: [u8; 4000], 4000 bytes");
});

test("the chart of a future is moved through by keys, leads to the source, and follows the text", async () => {
  await editor.goTo("drop(name)", "drop");
  await editor.run("opaque-lsp: Show Future");
  const view = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const [whole, chunk] = [view.locator(".cell").first(), view.locator(".cell", { hasText: /^chunk/ })];
  await chunk.waitFor();
  await editor.screenshot("future");
  assert.ok((await chunk.boundingBox()).width > 0.95 * (await whole.boundingBox()).width);

  await whole.press("ArrowDown");
  await view.locator(".details", { hasText: "[u8; 4000]" }).waitFor();
  await chunk.press("Enter");
  await view.locator("nav", { hasText: "chunk" }).waitFor();
  await chunk.press("o");
  await editor.cursorAt("Ln 4,");

  await editor.goTo("let chunk", "4000");
  await editor.page.keyboard.insertText("1");
  await chunk.filter({ hasText: "14,000 bytes" }).waitFor();
  await editor.page.keyboard.press("Backspace");
  await editor.run("View: Close Editors in Other Groups");
  await editor.page.locator("iframe.webview").waitFor({ state: "detached" });
  await editor.page.keyboard.press("ControlOrMeta+s");
});

test("the solver is switched from the status item", async () => {
  await editor.open("folders.rs");
  await editor.problems({ errors: 0, warnings: 1 });
  await editor.page.locator(".statusbar-item", { hasText: "opaque-lsp: old solver" }).click();
  await editor.choose("next");
  await editor.status("next solver");
  await editor.problems({ errors: 1, warnings: 0 });
  await editor.run("opaque-lsp: Switch Solver");
  await editor.choose("auto");
  await editor.problems({ errors: 0, warnings: 1 });
});

test("the explanation has old beside next, folds, and leads to the source", async () => {
  await editor.run("View: Toggle Primary Side Bar Visibility");
  await editor.goTo("all.push", "below");
  await editor.run("opaque-lsp: Explain");
  const view = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const [old, next] = ["Old solver", "Next solver"].map((name) =>
    view.locator("section", { has: view.getByRole("heading", { name, exact: true }) }),
  );
  await next.locator(".decisive").first().waitFor();
  await editor.screenshot("explanation");
  const [left, right] = [await old.boundingBox(), await next.boundingBox()];
  assert.ok(left.y === right.y && left.x < right.x);

  const link = view.locator(".decisive a").first();
  const line = (await link.innerText()).replace("folders.rs:", "");
  await editor.goTo("pub struct", "pub");
  await link.click();
  await editor.cursorAt(`Ln ${line},`);

  const fold = view.locator("details").first();
  const wasOpen = await fold.evaluate((details) => details.open);
  await fold
    .locator("summary")
    .first()
    .click({ position: { x: 4, y: 8 } });
  assert.equal(await fold.evaluate((details) => details.open), !wasOpen);
});

test("the explanation follows the text, and outlasts a reload of the window", async () => {
  const view = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const link = view.locator(".decisive a").first();
  const moved = `folders.rs:${Number((await link.innerText()).replace("folders.rs:", "")) + 1}`;
  await editor.goTo("pub struct", "pub");
  await editor.page.keyboard.press("Enter");
  await link.filter({ hasText: moved }).waitFor();
  await editor.page.keyboard.press("ControlOrMeta+s");
  await editor.page.locator(".tab.dirty", { hasText: "folders.rs" }).waitFor({ state: "detached" });
  // Unlike the browser's own reload, the command waits until the window's state is stored.
  await Promise.all([editor.page.waitForEvent("load"), editor.run("Developer: Reload Window")]);
  await link.filter({ hasText: moved }).waitFor();
});

test("in a light theme, all of the explanation's text has a contrast of 4.5 to 1", async () => {
  editor.configure({ ...SETTINGS, "workbench.colorTheme": "Default Light Modern" });
  const body = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame").locator("body.vscode-light");
  const colours = await body.evaluate((body) =>
    [...body.querySelectorAll("*")].map((it) => body.ownerDocument.defaultView.getComputedStyle(it).color),
  );
  const linear = (value) => (value <= 10 ? value / 3294 : (value / 269 + 0.0521) ** 2.4);
  for (const colour of new Set(colours)) {
    const [red, green, blue] = colour
      .match(/[\d.]+/g)
      .map(Number)
      .map(linear);
    assert.ok(1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05) >= 4.5, `${colour} on white`);
  }
  editor.configure(SETTINGS);
});

test("rustc confirms a hidden type", async () => {
  await editor.goTo("pub struct", "pub");
  await editor.open("lib.rs");
  await editor.page.keyboard.press("ControlOrMeta+s");
  await editor.page.locator(".tab.dirty").waitFor({ state: "detached" });
  await editor.run("opaque-lsp: Verify with rustc");
  await editor.page.locator(".notification-toast", { hasText: /opaque-lsp: .*rustc 1\./ }).waitFor();
  await editor.hover("fn words", "impl", "confirmed by rustc");
});

test("a disagreement with rustc leads the message, and rustc's error stands at its place", async () => {
  // With no `#[define_opaque]`, the rules of 2023 accept what today's rustc does not.
  const alias = "#![feature(type_alias_impl_trait)]\npub type Count = impl Copy;\npub fn count() -> Count { 1_u8 }\n";
  fs.writeFileSync(path.join(editor.project, "src/lib.rs"), alias);
  await editor.line("pub type Count").waitFor();
  await editor.run("opaque-lsp: Verify with rustc");
  await editor.page.locator(".notification-toast", { hasText: /rustc 1\.\S+ disagrees with us/ }).waitFor();
  await editor.hover("pub type Count", "impl", "unconstrained opaque type");
});

test("a broken manifest has a squiggle, and the status stays in view beside it", async () => {
  fs.appendFileSync(path.join(editor.project, "Cargo.toml"), "[dependencies\n");
  await editor.open("Cargo.toml");
  await editor.page.locator('.monaco-editor[data-uri$="Cargo.toml"] .squiggly-error').first().waitFor();
  await editor.page.locator(".statusbar-item", { hasText: "opaque-lsp:" }).locator(".codicon-error").waitFor();
});
