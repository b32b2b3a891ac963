// What the palette, lenses and code actions run.

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import type { ExplanationPanel } from "./explanation/panel";
import type { FuturePanel } from "./future";
import { NAME, VERIFY } from "./protocol";
import type { Server } from "./server";
import { Subject } from "./subject";

export async function showLocations(
  server: Server,
  uri: string,
  position: lsp.Position,
  locations: lsp.Location[],
): Promise<void> {
  if (locations.length === 0) {
    void vscode.window.showInformationMessage("This opaque type has no defining use.");
    return;
  }
  const convert = (await server.running()).protocol2CodeConverter;
  const targets = locations.map((location) => convert.asLocation(location));
  await vscode.commands.executeCommand(
    "editor.action.showReferences",
    convert.asUri(uri),
    convert.asPosition(position),
    targets,
  );
}

/** A code action gives the place. From the palette, it is the cursor's. */
async function subjectAt(server: Server, uri?: string, position?: lsp.Position): Promise<Subject> {
  const convert = (await server.running()).protocol2CodeConverter;
  const editor = rustEditor();
  return uri && position
    ? Subject.at(await vscode.workspace.openTextDocument(convert.asUri(uri)), convert.asPosition(position))
    : Subject.at(editor.document, editor.selection.active);
}

export async function showFuture(
  server: Server,
  panel: FuturePanel,
  uri?: string,
  position?: lsp.Position,
): Promise<void> {
  if (!(await panel.open(await subjectAt(server, uri, position), rustEditor().viewColumn))) {
    void vscode.window.showInformationMessage("No future here. Put the cursor in an async fn or an async block.");
  }
}

export async function explain(
  server: Server,
  panel: ExplanationPanel,
  uri?: string,
  position?: lsp.Position,
): Promise<void> {
  const subject = await subjectAt(server, uri, position);
  const isExplained = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: `${NAME}: explaining` },
    () => panel.explain(subject, rustEditor().viewColumn),
  );
  if (!isExplained) {
    void vscode.window.showInformationMessage(
      "Nothing to explain here. Put the cursor on an impl Trait, an async, or a problem that opaque-lsp reports.",
    );
  }
}

export async function verifyWithRustc(server: Server): Promise<void> {
  const client = await server.running();
  await vscode.commands.executeCommand(VERIFY, client.code2ProtocolConverter.asUri(rustEditor().document.uri));
}

export async function showSkipped(server: Server): Promise<void> {
  const convert = (await server.running()).protocol2CodeConverter;
  const choices = server.status.skippedBodies.map(({ location, reason }) => {
    const { uri, range } = convert.asLocation(location);
    const label = `${vscode.workspace.asRelativePath(uri)}:${String(range.start.line + 1)}`;
    // `$(name)` would be an icon.
    return { label, detail: reason.replaceAll("$(", "\\$("), uri, range };
  });
  const placeHolder = choices.length > 0 ? "The bodies that are not checked in full" : "No body is skipped so far";
  const choice = await vscode.window.showQuickPick(choices, { placeHolder, matchOnDetail: true });
  if (choice) {
    await vscode.window.showTextDocument(choice.uri, { selection: choice.range.with({ end: choice.range.start }) });
  }
}

export async function switchSolver(): Promise<void> {
  const settings = vscode.workspace.getConfiguration(NAME);
  const choices = [
    { label: "auto", detail: "The one that the project's toolchain and flags select" },
    { label: "old", detail: "The solver of stable Rust" },
    { label: "next", detail: "The next-generation solver" },
  ].map((choice) => ({ ...choice, description: choice.label === settings.get("solver") ? "current" : "" }));
  const choice = await vscode.window.showQuickPick(choices, { placeHolder: "The trait solver to answer with" });
  if (choice) {
    const { Workspace, Global } = vscode.ConfigurationTarget;
    await settings.update("solver", choice.label, vscode.workspace.workspaceFolders ? Workspace : Global);
  }
}

function rustEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "rust") {
    throw new Error("Open a Rust file first.");
  }
  return editor;
}
