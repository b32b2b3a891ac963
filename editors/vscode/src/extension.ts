import * as vscode from "vscode";
import * as commands from "./commands";
import { ExplanationPanel } from "./explanation/panel";
import { OPEN_SOURCE } from "./explanation/page";
import { EXPLAIN, SHOW_LOCATIONS } from "./protocol";
import { Server } from "./server";
import { RESTART, SHOW_LOG, SWITCH_SOLVER } from "./status";

let activeServer: Server | undefined;

/** The manifest keeps this from running in an untrusted workspace. */
export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context.extensionPath);
  const panel = new ExplanationPanel(context.extensionUri);
  const { registerCommand } = vscode.commands;
  context.subscriptions.push(
    panel,
    registerCommand(SHOW_LOCATIONS, commands.showLocations.bind(null, server)),
    registerCommand(EXPLAIN, commands.explain.bind(null, server, panel)),
    registerCommand(OPEN_SOURCE, panel.openSource.bind(panel)),
    registerCommand("opaque-lsp.verifyWithRustc", () => commands.verifyWithRustc(server)),
    registerCommand(SWITCH_SOLVER, commands.switchSolver),
    registerCommand(RESTART, () => server.restart()),
    registerCommand(SHOW_LOG, () => {
      server.log.show();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => server.settingsChanged(change)),
  );
  activeServer = server;
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await activeServer?.dispose();
}
