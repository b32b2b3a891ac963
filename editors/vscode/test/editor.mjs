// VS Code, as code-server serves it on this machine, with the packed extension installed.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import which from "which";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);
const extensionFolder = path.dirname(import.meta.dirname);
const TEST_PROJECT = path.join(extensionFolder, "../test-project");

export const server = path.resolve(
  process.env.OPAQUE_LSP ?? path.join(extensionFolder, "../../target/debug/opaque-lsp"),
);

const QUIET = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

/** Repeats an action, giving it longer each time. */
export async function retry(action) {
  for (let timeout = 4000; ; timeout *= 2) {
    try {
      return await action(timeout);
    } catch (error) {
      if (2 * timeout > PATIENCE_MS) throw error;
    }
  }
}

export class Editor {
  folder = fs.mkdtempSync(path.join(tmpdir(), "opaque-lsp-vscode-"));
  project = path.join(this.folder, "my projé");

  /** Opens a copy of `project`. `hasServer` chooses the package with the server inside. */
  async start({ hasServer, hasRustAnalyzer, settings = {}, project = TEST_PROJECT, scale = 1 }) {
    fs.cpSync(project, this.project, { recursive: true });
    this.configure(settings);
    const address = await this.#serve([this.#pack(hasServer), ...(hasRustAnalyzer ? [await this.#packClient()] : [])]);
    this.browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? which.sync("chromium"),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({ viewport: { width: 1280, height: 720 }, deviceScaleFactor: scale });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.project)}`);
    await this.page.getByRole("treeitem", { name: "Cargo.toml" }).waitFor();
  }

  async stop() {
    await this.browser?.close();
    if (this.process?.exitCode === null) {
      // Its group holds the extension host and the language server too.
      process.kill(-this.process.pid, "SIGKILL");
      await once(this.process, "exit");
    }
    fs.rmSync(this.folder, { recursive: true, maxRetries: 10 });
  }

  /** Replaces the user's settings. In a remote window, those about paths are the machine's. */
  configure(settings) {
    for (const scope of ["User", "Machine"]) {
      const folder = path.join(this.folder, "data", scope);
      fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(path.join(folder, "settings.json"), JSON.stringify({ ...QUIET, ...settings }));
    }
  }

  #pack(hasServer) {
    const vsix = path.join(this.folder, "extension.vsix");
    const flags = hasServer ? ["--server", server] : [];
    execFileSync(process.execPath, [path.join(extensionFolder, "scripts/package.mjs"), "--out", vsix, ...flags]);
    return vsix;
  }

  async #packClient() {
    const cwd = path.join(this.folder, "client");
    const entryPoints = [path.join(import.meta.dirname, "rust-analyzer/extension.mjs")];
    await build({
      entryPoints,
      outfile: path.join(cwd, "main.js"),
      external: ["vscode"],
      platform: "node",
      bundle: true,
    });
    const identity = {
      name: "rust-analyzer-client",
      publisher: "test",
      version: "0.0.0",
      engines: { vscode: "^1.91.0" },
    };
    const entry = { main: "main.js", files: ["main.js"], activationEvents: ["onLanguage:rust"] };
    fs.writeFileSync(path.join(cwd, "package.json"), JSON.stringify({ ...identity, ...entry }));
    const packagePath = path.join(this.folder, "client.vsix");
    await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
    return packagePath;
  }

  /** The ids of this window's language servers. */
  serverProcesses() {
    const all = execFileSync("ps", ["-A", "-o", "pid=,pgid=,comm="], { encoding: "utf8" }).trim().split("\n");
    const rows = all.map((line) => line.trim().split(/\s+/));
    return rows.filter(([, group, name]) => +group === this.process.pid && name === "opaque-lsp").map(([id]) => +id);
  }

  async #serve(packages) {
    const within = (name) => path.join(this.folder, name);
    const flags = [`--config=${within("config.yaml")}`, `--user-data-dir=${within("data")}`];
    flags.push(`--extensions-dir=${within("extensions")}`);
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}", OPAQUE_LSP_CACHE_DIR: within("cache") };
    // Set in VS Code's own terminal, where it would send these commands to that window.
    delete env.VSCODE_IPC_HOOK_CLI;
    execFileSync("code-server", [...flags, ...packages.flatMap((vsix) => ["--install-extension", vsix])], {
      env,
      stdio: "pipe",
    });

    flags.push("--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check");
    this.process = spawn("code-server", flags, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    return new Promise((resolve, reject) => {
      this.process.on("exit", (status) => reject(new Error(`code-server exited with ${status}`)));
      createInterface(this.process.stdout).on("line", (line) => {
        const address = /listening on (http:\S+)/.exec(line)?.[1];
        if (address) resolve(address);
      });
    });
  }

  /** Types `query` into the palette, and takes the entry with `label`. */
  async #pick(query, label) {
    // The palette closes when something that was under way takes the focus.
    await retry(async (timeout) => {
      // Keys pressed inside a webview reach the window only after a delay.
      await this.page.locator(".part.statusbar").focus();
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(query, { timeout });
      await this.choose(label, { timeout });
    });
  }

  async choose(label, options) {
    await this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first().click(options);
  }

  async run(command) {
    await this.#pick(`>${command}`, command);
  }

  /** `file` is a name, or the end of a path. */
  async open(file) {
    await this.#pick(file, path.basename(file));
    await this.page.locator(`.monaco-editor.focused[data-uri$="${file}"] .view-line`).first().waitFor();
  }

  line(text) {
    return this.page.locator(".view-line", { hasText: text }).first();
  }

  /** Puts the cursor before `word`, in the line that holds `text`. By keys, since lenses move the text as they come. */
  async goTo(text, word) {
    const file = await this.page.locator(".editor-instance .monaco-editor").first().getAttribute("data-uri");
    const lines = fs.readFileSync(decodeURIComponent(new URL(file).pathname), "utf8").split("\n");
    const row = lines.findIndex((line) => line.includes(text));
    const column = lines[row].indexOf(word);
    await retry(async (timeout) => {
      await this.page.locator(".editor-instance .monaco-editor .native-edit-context").first().focus();
      await this.page.keyboard.press("Control+g");
      await this.page.locator(".quick-input-box input").fill(`:${row + 1}:${column + 1}`, { timeout });
      await this.page.locator(".quick-input-list .label-name", { hasText: `line ${row + 1}` }).click({ timeout });
      await this.cursorAt(`Ln ${row + 1}, Col ${column + 1}`, { timeout });
    });
  }

  async cursorAt(place, options) {
    await this.page.locator('[id="status.editor.selection"]', { hasText: place }).waitFor(options);
  }

  /** Gives the hover once it holds `expected`. Typing, or a lens that moves the text, closes one. */
  async hover(text, word, expected) {
    const hover = this.page.locator(".monaco-editor .monaco-hover:visible", { hasText: expected });
    await retry(async (timeout) => {
      await this.page.keyboard.press("Escape");
      await this.goTo(text, word);
      await this.page.keyboard.press("ControlOrMeta+k");
      await this.page.keyboard.press("ControlOrMeta+i");
      await hover.waitFor({ timeout });
    });
    return hover;
  }

  async status(text) {
    await this.page.locator(".statusbar-item", { hasText: `opaque-lsp: ${text}` }).waitFor();
  }

  async problems({ errors, warnings }) {
    await this.page
      .locator('[id="status.problems"]', { hasText: new RegExp(`^\\s*${errors}\\s+${warnings}\\s*$`) })
      .waitFor();
  }

  /** Saved only if SCREENSHOTS names a folder. */
  async screenshot(name) {
    if (process.env.SCREENSHOTS) {
      await this.page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`), animations: "disabled" });
    }
  }
}
