// VS Code, as code-server serves it on this machine, with the packed extension installed.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import which from "which";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);
const extensionFolder = path.dirname(import.meta.dirname);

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

export class Editor {
  folder = fs.mkdtempSync(path.join(tmpdir(), "opaque-lsp-vscode-"));
  project = path.join(this.folder, "my projé");

  /** Opens a copy of `project`. `hasServer` chooses the package with the server inside. */
  async start({ hasServer, settings = {}, project = path.join(extensionFolder, "../test-project"), scale = 1 }) {
    fs.cpSync(project, this.project, { recursive: true });
    this.configure(settings);
    const address = await this.#serve(this.#pack(hasServer));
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

  async #serve(vsix) {
    const within = (name) => path.join(this.folder, name);
    const flags = [`--config=${within("config.yaml")}`, `--user-data-dir=${within("data")}`];
    flags.push(`--extensions-dir=${within("extensions")}`);
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}", OPAQUE_LSP_CACHE_DIR: within("cache") };
    // Set in VS Code's own terminal, where it would send these commands to that window.
    delete env.VSCODE_IPC_HOOK_CLI;
    execFileSync("code-server", [...flags, "--install-extension", vsix], { env, stdio: "pipe" });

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

  /** Types `query` into the quick pick that `key` opens, and takes the entry with `label`. */
  async #pick(key, query, label) {
    // Keys pressed inside a webview reach the window only after a delay.
    await this.page.locator(".part.statusbar").focus();
    await this.page.keyboard.press(key);
    await this.page.locator(".quick-input-box input").fill(query);
    await this.choose(label);
  }

  async choose(label) {
    await this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first().click();
  }

  async run(command) {
    await this.#pick("F1", `>${command}`, command);
  }

  async open(file) {
    await this.#pick("F1", file, file);
    await this.page.locator(`.monaco-editor.focused[data-uri$="${file}"] .view-line`).first().waitFor();
  }

  line(text) {
    return this.page.locator(".view-line", { hasText: text }).first();
  }

  /** The point on the screen where `word` starts, in the line that holds `text`. */
  async pointAt(text, word) {
    return this.line(text).evaluate((line, word) => {
      let offset = line.textContent.replaceAll("\u00a0", " ").indexOf(word);
      const nodes = line.ownerDocument.createTreeWalker(line, globalThis.NodeFilter.SHOW_TEXT);
      while (offset >= nodes.nextNode().length) offset -= nodes.currentNode.length;
      const range = line.ownerDocument.createRange();
      range.setStart(nodes.currentNode, offset);
      range.setEnd(nodes.currentNode, offset + 1);
      const { x, y, height } = range.getBoundingClientRect();
      return [x + 1, y + height / 2];
    }, word);
  }

  async click(text, word) {
    await this.page.mouse.click(...(await this.pointAt(text, word)));
  }

  async hover(text, word) {
    await this.click(text, word);
    await this.page.keyboard.press("ControlOrMeta+k");
    await this.page.keyboard.press("ControlOrMeta+i");
    return this.page.locator(".monaco-editor .monaco-hover:visible");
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
