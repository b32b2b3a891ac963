// The settings that the server gets.

import * as vscode from "vscode";
import manifest from "../package.json";
import { NAME } from "./protocol";

/** Null where the user has not set one, since any value wins over the project's own. */
export function chosenSettings(): Record<string, unknown> {
  const all = vscode.workspace.getConfiguration();
  const isChosen = (key: string): boolean => {
    const values = all.inspect(key);
    return (values?.workspaceValue ?? values?.globalValue) !== undefined;
  };
  const keys = manifest.contributes.configuration.flatMap((group) => Object.keys(group.properties));
  return Object.fromEntries(keys.map((key) => [key.slice(NAME.length + 1), isChosen(key) ? all.get(key) : null]));
}
