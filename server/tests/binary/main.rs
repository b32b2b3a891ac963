//! Tests of the real `opaque-lsp` binary, as an editor or a shell runs it. They use the embedded std.

mod actions;
mod cli;
mod explaining;
mod features;
mod file_forms;
mod formats;
mod futures;
mod guilty_lines;
mod hangs;
mod levels;
mod protocol;
mod released;
mod sarif;
#[path = "../support/mod.rs"]
#[allow(dead_code, unused_imports, reason = "each of the two suites uses a part of it")]
mod support;
