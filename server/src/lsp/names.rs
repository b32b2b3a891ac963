//! The names that clients know us and our commands by.

use tower_lsp::lsp_types::CodeActionKind;

/// The name of our settings section, and the source of our diagnostics.
pub const NAME: &str = "opaque-lsp";

pub const SHOW_LOCATIONS: &str = "opaque-lsp.showLocations";
pub const EXPLAIN: &str = "opaque-lsp.explain";
pub const SHOW_FUTURE: &str = "opaque-lsp.showFuture";
pub const VERIFY: &str = "opaque-lsp.verify";
pub const RELOAD: &str = "opaque-lsp.reload";
/// Only for clients whose code actions cannot carry an edit.
pub const APPLY_EDIT: &str = "opaque-lsp.applyEdit";
pub const COMMANDS: [&str; 5] = [SHOW_LOCATIONS, EXPLAIN, SHOW_FUTURE, VERIFY, RELOAD];

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.opaque-lsp");
