// The editor tab with the chart of a future. It asks for the future again whenever the answer may have changed.

import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import { openSource } from "./links";
import { FUTURE_REQUEST, NAME } from "./protocol";
import type { Server } from "./server";
import type { Subject } from "./subject";

const QUIET_BEFORE_ASKING_MS = 200;

export class FuturePanel {
  private panel: vscode.WebviewPanel | undefined;
  private subject: Subject | undefined;
  private sourceColumn: vscode.ViewColumn | undefined;
  /** The tree, or a notice in its place. */
  private answer: object | string = "";
  /** Counts questions, so that only the latest one's answer is shown. */
  private questions = 0;
  private asking: NodeJS.Timeout | undefined;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly extension: vscode.Uri,
    private readonly server: Server,
  ) {
    this.listeners = [
      vscode.workspace.onDidChangeTextDocument((change) => {
        if (change.document.languageId === "rust" && change.contentChanges.length > 0) {
          this.subject?.follow(change);
          this.refreshSoon();
        }
      }),
      server.onDidChangeAnswers(() => {
        this.refreshSoon();
      }),
    ];
  }

  /** False if there is no future there. */
  async open(subject: Subject, sourceColumn: vscode.ViewColumn | undefined): Promise<boolean> {
    const tree = await this.server.askAbout<object>(FUTURE_REQUEST, subject);
    if (tree) {
      this.questions++;
      this.subject = subject;
      this.sourceColumn = sourceColumn;
      (this.panel ??= this.create()).reveal(undefined, true);
      this.show(tree);
    }
    return tree !== null;
  }

  dispose(): void {
    clearTimeout(this.asking);
    vscode.Disposable.from(...this.listeners).dispose();
    this.panel?.dispose();
  }

  private create(): vscode.WebviewPanel {
    const media = vscode.Uri.joinPath(this.extension, "media", "future");
    const panel = vscode.window.createWebviewPanel(
      "opaque-lsp.future",
      "Future",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [media], retainContextWhenHidden: true },
    );
    const { webview } = panel;
    const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(media, name)).toString();
    const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
    webview.html = `<!doctype html><html lang="en"><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <link rel="stylesheet" href="${asset("chart.css")}">
      <body><script src="${asset("d3-hierarchy.min.js")}"></script><script src="${asset("chart.js")}"></script></body></html>`;
    webview.onDidReceiveMessage(async (message: "ready" | Location) => {
      await (message === "ready" ? webview.postMessage(this.answer) : openSource(message, this.sourceColumn));
    });
    panel.onDidDispose(() => {
      this.panel = this.subject = undefined;
    });
    return panel;
  }

  private refreshSoon(): void {
    const { subject } = this;
    if (subject) {
      const question = ++this.questions;
      clearTimeout(this.asking);
      this.asking = setTimeout(() => void this.refresh(subject, question), QUIET_BEFORE_ASKING_MS);
    }
  }

  private async refresh(subject: Subject, question: number): Promise<void> {
    const answer = await this.server.askAbout<object>(FUTURE_REQUEST, subject).then(
      (tree) => tree ?? `There is no future at that place any more. Run "${NAME}: Show Future" at another.`,
      (error: unknown) => `The chart is out of date. ${error instanceof Error ? error.message : String(error)}`,
    );
    if (question === this.questions) {
      this.show(answer);
    }
  }

  private show(answer: object | string): void {
    // Drawing the same again would take the focus from the chart.
    if (JSON.stringify(answer) !== JSON.stringify(this.answer)) {
      this.answer = answer;
      void this.panel?.webview.postMessage(answer);
    }
  }
}
