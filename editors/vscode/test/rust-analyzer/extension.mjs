// The least client for the real rust-analyzer, whose own extension is in no registry that the tests install from.

import { LanguageClient } from "vscode-languageclient/node";

export async function activate() {
  const client = new LanguageClient(
    "rust-analyzer",
    { command: process.env.RUST_ANALYZER ?? "rust-analyzer" },
    {
      documentSelector: [{ scheme: "file", language: "rust" }],
      initializationOptions: {
        checkOnSave: false,
        cachePriming: { enable: false },
        cargo: { buildScripts: { enable: false } },
        procMacro: { enable: false },
        diagnostics: { enable: false },
      },
    },
  );
  await client.start();
}
