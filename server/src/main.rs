//! The `opaque-lsp` binary: a language server and a command line, two views of `opaque-insight`.

mod allocator;
mod cli;
mod lsp;
mod paths;
mod process;
mod report;
mod text;

use std::process::exit;

use clap::Parser;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

fn main() {
    if let Some(status) = opaque_insight::run_if_rustc_wrapper() {
        exit(status);
    }
    let arguments = cli::Arguments::parse();
    start_logging();
    let status = match (arguments.command, arguments.explain) {
        (Some(command), _) => cli::run(command) as i32,
        (None, Some(code)) => cli::explain_code(code.as_deref()) as i32,
        (None, None) => lsp::serve(),
    };
    exit(status)
}

/// What users must know reaches them as a notice, so the log is silent unless they ask for it.
fn start_logging() {
    let level = std::env::var("OPAQUE_LSP_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::OFF);
    // rust-analyzer's crates log every query at the finer levels.
    let targets = Targets::new()
        .with_default(level.min(LevelFilter::WARN))
        .with_target("salsa", level.min(LevelFilter::ERROR))
        .with_target("opaque_", level);
    let log = tracing_subscriber::fmt().with_max_level(level).with_ansi(false).with_writer(std::io::stderr);
    log.finish().with(targets).init();
}
