//! Tests of the real `opaque-lsp` binary, as an editor or a shell runs it. They use the embedded std.

mod actions;
mod api;
mod cargo;
mod cli;
mod cores;
mod disk;
mod editing;
mod explaining;
mod features;
mod file_forms;
mod fixing;
mod formats;
mod guilty_lines;
mod inputs;
mod interfaces;
mod limits;
mod loading;
mod processes;
mod protocol;
mod released;
mod revisions;
mod saved_answers;
mod shared_files;
mod support;
mod verifying;
mod workspace;
