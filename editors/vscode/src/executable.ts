// Finds the server program.

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import which from "which";
import { NAME } from "./protocol";

/** Throws an error that tells the user how to get the server. */
export async function findServer(extensionFolder: string): Promise<Executable> {
  const settings = vscode.workspace.getConfiguration(`${NAME}.server`);
  const env = { ...process.env, ...settings.get<Record<string, string>>("env") };
  const chosen = settings.get<string>("path");
  // An editor started from the desktop often lacks the PATH that the shell's profile sets.
  const cargoBin = path.join(env.CARGO_HOME ?? path.join(homedir(), ".cargo"), "bin");
  const folders = [path.join(extensionFolder, "server"), env.PATH ?? env.Path, cargoBin].filter(Boolean);
  const command = await which(chosen ? expand(chosen) : NAME, { path: folders.join(path.delimiter), nothrow: true });
  if (command) {
    return { command, options: { env } };
  }
  throw new Error(
    chosen
      ? `There is no program at "${chosen}". Correct or clear the setting ${NAME}.server.path.`
      : `The server is not installed. Run "cargo install --locked --path server" in a checkout of ${NAME}, ` +
          `or unpack a release archive and set ${NAME}.server.path.`,
  );
}

/** A bare name is left to be looked up. */
function expand(program: string): string {
  if (path.basename(program) === program) {
    return program;
  }
  const base = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  return path.resolve(base, program.replace(/^~(?=[/\\])/, homedir));
}
