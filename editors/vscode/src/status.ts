// The item in the status bar.

import * as vscode from "vscode";
import { NAME, type SkippedBody, type Status } from "./protocol";

export const RESTART = "opaque-lsp.restart";
export const SHOW_LOG = "opaque-lsp.showLog";
export const SHOW_SKIPPED = "opaque-lsp.showSkipped";
export const SWITCH_SOLVER = "opaque-lsp.switchSolver";

const LINKS = { [SWITCH_SOLVER]: "Switch solver", [RESTART]: "Restart", [SHOW_LOG]: "Show log" };
const ICONS = { ok: "eye", warning: "warning", error: "error" };

export class StatusItem {
  skippedBodies: SkippedBody[] = [];
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private readonly skipped = vscode.window.createStatusBarItem("skipped", vscode.StatusBarAlignment.Left, -1);
  private readonly listener = vscode.window.onDidChangeVisibleTextEditors(() => {
    this.showBesideRust();
  });

  constructor() {
    this.item.name = NAME;
    this.skipped.name = `${NAME}: skipped bodies`;
    this.skipped.command = SHOW_SKIPPED;
    this.skipped.tooltip = `List the bodies that ${NAME} could not check in full, each with the reason`;
    this.showBesideRust();
  }

  show({ state, health, solver, message, coverage, skippedBodies }: Status): void {
    const isLoading = state === "loading";
    const label = isLoading ? "loading" : solver ? `${solver} solver` : "nothing loaded";
    this.skippedBodies = isLoading ? [] : (skippedBodies ?? []);
    this.skipped.text = `${String(coverage?.skipped)} skipped`;
    this.showBesideRust();
    this.item.text = `$(${isLoading ? "loading~spin" : ICONS[health]}) ${NAME}: ${label}`;
    this.item.command = SWITCH_SOLVER;
    const lines = [
      message ?? (solver ? `Hidden types and errors are the ${solver} solver's.` : "No project is loaded."),
    ];
    if (coverage && solver && !isLoading) {
      lines.push(`Bodies checked: ${String(coverage.checked)}. Skipped: ${String(coverage.skipped)}.`);
    }
    this.describe(lines.join("\n"), health);
  }

  showStopped(why: string): void {
    this.item.text = `$(error) ${NAME}: stopped`;
    this.item.command = RESTART;
    this.skippedBodies = [];
    this.showBesideRust();
    this.describe(why, "error");
  }

  dispose(): void {
    this.listener.dispose();
    this.item.dispose();
    this.skipped.dispose();
  }

  private describe(message: string, health: Status["health"]): void {
    const links = Object.entries(LINKS).map(([command, title]) => `[${title}](command:${command})`);
    const tooltip = new vscode.MarkdownString();
    // `appendText` would join the words with spaces that do not wrap.
    tooltip.appendMarkdown(message.replace(/[!-/:-@[-`{-~]/g, "\\$&").replaceAll("\n", "\n\n"));
    tooltip.appendMarkdown(`\n\n---\n\n${links.join(" · ")}`);
    tooltip.isTrusted = { enabledCommands: Object.keys(LINKS) };
    this.item.tooltip = tooltip;
    this.item.backgroundColor =
      health === "ok" ? undefined : new vscode.ThemeColor(`statusBarItem.${health}Background`);
  }

  private showBesideRust(): void {
    const isAtRust = vscode.window.visibleTextEditors.some(
      ({ document }) => document.languageId === "rust" || /[\\/]Cargo\.toml$/.test(document.fileName),
    );
    this.item[isAtRust ? "show" : "hide"]();
    this.skipped[isAtRust && this.skippedBodies.length > 0 ? "show" : "hide"]();
  }
}
