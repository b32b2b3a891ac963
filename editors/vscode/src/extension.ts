import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import * as commands from "./commands";
import { ExplanationPanel } from "./explanation/panel";
import { FuturePanel } from "./future";
import { OPEN_SOURCE, openSource } from "./links";
import { EXPLAIN, SHOW_FUTURE, SHOW_LOCATIONS } from "./protocol";
import { Server } from "./server";
import { RESTART, SHOW_LOG, SHOW_SKIPPED, SWITCH_SOLVER } from "./status";

let activeServer: Server | undefined;

/** The manifest keeps this from running in an untrusted workspace. */
export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context.extensionPath);
  const panel = new ExplanationPanel(context, server);
  const chart = new FuturePanel(context.extensionUri, server);
  const { registerCommand } = vscode.commands;
  context.subscriptions.push(
    panel,
    chart,
    registerCommand(SHOW_FUTURE, commands.showFuture.bind(null, server, chart)),
    registerCommand(SHOW_LOCATIONS, commands.showLocations.bind(null, server)),
    registerCommand(EXPLAIN, commands.explain.bind(null, server, panel)),
    registerCommand(OPEN_SOURCE, (location: Location) => openSource(location, panel.columnForLinks())),
    registerCommand("opaque-lsp.verifyWithRustc", () => commands.verifyWithRustc(server)),
    registerCommand(SHOW_SKIPPED, () => commands.showSkipped(server)),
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
