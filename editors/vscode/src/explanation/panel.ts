// The editor tab that shows the latest explanation.

import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import type { Explanation } from "../protocol";
import { OPEN_SOURCE, page } from "./page";

export class ExplanationPanel {
  private panel: vscode.WebviewPanel | undefined;
  private sourceColumn: vscode.ViewColumn | undefined;

  constructor(private readonly extensionFolder: vscode.Uri) {}

  /** The steps' links open in `sourceColumn`. */
  show(explanation: Explanation, sourceColumn: vscode.ViewColumn | undefined): void {
    this.sourceColumn = sourceColumn;
    const media = vscode.Uri.joinPath(this.extensionFolder, "media");
    this.panel ??= this.create(media);
    const { webview } = this.panel;
    const stylesheet = webview.asWebviewUri(vscode.Uri.joinPath(media, "explanation.css"));
    webview.html = page(explanation, stylesheet.toString(), webview.cspSource);
    this.panel.reveal(undefined, true);
  }

  async openSource({ uri, range: { start, end } }: Location): Promise<void> {
    const selection = new vscode.Range(start.line, start.character, end.line, end.character);
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection, viewColumn: this.sourceColumn });
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(media: vscode.Uri): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "opaque-lsp.explanation",
      "Explanation",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      {
        enableCommandUris: [OPEN_SOURCE],
        enableFindWidget: true,
        localResourceRoots: [media],
        // Keeps what the user has unfolded.
        retainContextWhenHidden: true,
      },
    );
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }
}
