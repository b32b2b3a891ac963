//! The language server.
//!
//! One thread speaks the protocol and never analyses anything. `transport` hands it messages in order, `handlers`
//! apply them to the `session`, and questions go to a `project`, whose `worker` thread owns the workspace. What the
//! server says unasked goes through `feedback`.

mod abilities;
mod actions;
mod analysis;
mod bodies;
mod checks;
mod commands;
mod diagnostics;
mod document;
mod features;
mod feedback;
mod handlers;
mod hover;
mod mailbox;
mod markdown;
mod names;
mod project;
mod saved;
mod session;
mod settings;
mod transport;
mod trust;
mod view;
mod watcher;
mod worker;

use tower_lsp::LspService;

use self::handlers::Handlers;

/// Serves on standard input and output, and returns the exit status.
pub fn serve() -> i32 {
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        eprintln!("opaque-lsp is waiting for an editor to speak LSP; for the commands, run `opaque-lsp --help`");
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let runtime = runtime.expect("a runtime with no I/O driver needs nothing that can fail");
    let (service, socket) = LspService::build(Handlers::new)
        .custom_method("opaque-lsp/explain", Handlers::explain)
        .custom_method("opaque-lsp/future", Handlers::future)
        .finish();
    let status = runtime.block_on(transport::serve(service, socket));
    runtime.shutdown_background();
    status
}
