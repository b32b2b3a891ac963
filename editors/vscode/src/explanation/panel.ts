// The editor tab that shows an explanation, and asks for it again whenever the answer may have changed.

import * as vscode from "vscode";
import { OPEN_SOURCE } from "../links";
import { EXPLAIN_REQUEST, type Explanation, NAME } from "../protocol";
import type { Server } from "../server";
import { type SavedSubject, Subject } from "../subject";
import { explanationHtml, noticeHtml, page } from "./page";

const VIEW_TYPE = "opaque-lsp.explanation";
const QUIET_BEFORE_ASKING_MS = 200;
/** An answer that comes sooner replaces the old one without a flicker. */
const OUT_OF_DATE_AFTER_MS = 700;

export class ExplanationPanel {
  /** Where the steps' links open. */
  private sourceColumn: vscode.ViewColumn | undefined;
  private panel: vscode.WebviewPanel | undefined;
  private subject: Subject | undefined;
  /** Counts questions, so that only the latest one's answer is shown. */
  private questions = 0;
  private asking: NodeJS.Timeout | undefined;
  private expiry: NodeJS.Timeout | undefined;
  private readonly media: vscode.Uri;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.media = vscode.Uri.joinPath(context.extensionUri, "media");
    this.listeners = [
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel) => this.restore(panel),
      }),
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

  /** False if there is nothing to explain there. */
  async explain(subject: Subject, sourceColumn: vscode.ViewColumn | undefined): Promise<boolean> {
    const explanation = await this.ask(subject);
    if (explanation) {
      this.questions++;
      this.subject = subject;
      this.sourceColumn = sourceColumn;
      const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      // The context holds what the user has unfolded.
      const options = { enableFindWidget: true, retainContextWhenHidden: true };
      const panel =
        this.panel ?? this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "Explanation", beside, options));
      this.show(explanationHtml(explanation));
      panel.reveal(undefined, true);
    }
    return explanation !== null;
  }

  /** A link in the panel must not open its target over the panel. */
  columnForLinks(): vscode.ViewColumn | undefined {
    return this.panel?.visible ? this.sourceColumn : undefined;
  }

  /** The tab stays, for VS Code to restore. */
  dispose(): void {
    clearTimeout(this.asking);
    clearTimeout(this.expiry);
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private adopt(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    panel.webview.options = { enableCommandUris: [OPEN_SOURCE], localResourceRoots: [this.media] };
    panel.onDidDispose(() => {
      if (this.panel === panel) {
        this.panel = this.subject = undefined;
      }
    });
    return (this.panel = panel);
  }

  private restore(panel: vscode.WebviewPanel): Promise<void> {
    const saved = this.context.workspaceState.get<SavedSubject>(VIEW_TYPE);
    if (this.panel || !saved) {
      panel.dispose();
    } else {
      this.adopt(panel);
      this.subject = Subject.restored(saved);
      this.sourceColumn = vscode.ViewColumn.One;
      this.show(noticeHtml("Waiting for the server."));
      this.refreshSoon();
    }
    return Promise.resolve();
  }

  private refreshSoon(): void {
    const { subject } = this;
    if (!subject) {
      return;
    }
    const question = ++this.questions;
    clearTimeout(this.asking);
    this.asking = setTimeout(() => void this.refresh(subject, question), QUIET_BEFORE_ASKING_MS);
    this.expiry ??= setTimeout(() => {
      this.show(noticeHtml("The explanation is out of date. Waiting for the server."));
    }, OUT_OF_DATE_AFTER_MS);
  }

  private async refresh(subject: Subject, question: number): Promise<void> {
    const body = await this.ask(subject).then(
      (explanation) =>
        explanation
          ? explanationHtml(explanation)
          : noticeHtml(`There is nothing to explain at that place any more. Run "${NAME}: Explain" at another.`),
      (error: unknown) =>
        noticeHtml(`The explanation is out of date. ${error instanceof Error ? error.message : String(error)}`),
    );
    if (question === this.questions) {
      this.show(body);
    }
  }

  private ask(subject: Subject): Promise<Explanation | null> {
    return this.server.askAbout<Explanation>(EXPLAIN_REQUEST, subject);
  }

  private show(body: string): void {
    clearTimeout(this.expiry);
    this.expiry = undefined;
    if (this.panel) {
      const { webview } = this.panel;
      const stylesheet = webview.asWebviewUri(vscode.Uri.joinPath(this.media, "explanation.css"));
      webview.html = page(body, stylesheet.toString(), webview.cspSource);
      void this.context.workspaceState.update(VIEW_TYPE, this.subject?.saved());
    }
  }
}
