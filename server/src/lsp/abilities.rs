//! What the client can do, and what we offer it in turn.

use serde_json::Value;
use tower_lsp::lsp_types::*;

use super::names::{APPLY_EDIT, COMMANDS, FIX_ALL};
use crate::text::Unit;

#[derive(Debug)]
pub struct Abilities {
    pub unit: Unit,
    pub markdown: bool,
    pub hover_links: bool,
    pub related_information: bool,
    pub progress: bool,
    /// Without them, each code action must be a bare command.
    pub code_action_literals: bool,
    pub versioned_edits: bool,
    pub configuration: bool,
    pub watches_files: bool,
    pub refreshes_lenses: bool,
    pub refreshes_hints: bool,
    pub status: bool,
    /// It is asked whether each project is trusted.
    pub decides_trust: bool,
    /// Those of our commands that the client runs itself.
    own_commands: Value,
}

impl Abilities {
    pub fn of(capabilities: &ClientCapabilities) -> Self {
        let capabilities = serde_json::to_value(capabilities).unwrap_or_default();
        let get = |pointer| capabilities.pointer(pointer).unwrap_or(&Value::Null);
        let has = |pointer| get(pointer) == true;
        let encodings = get("/general/positionEncodings").as_array().into_iter().flatten();
        let mut units = encodings.filter_map(|encoding| match encoding.as_str()? {
            "utf-8" => Some(Unit::Utf8),
            "utf-32" => Some(Unit::Char),
            _ => None,
        });
        let hover_formats = get("/textDocument/hover/contentFormat");
        Self {
            // The choice that rust-analyzer makes: editors warn when two servers on one file count differently.
            unit: units.next().unwrap_or(Unit::Utf16),
            markdown: hover_formats.is_null() || lists(hover_formats, "markdown"),
            hover_links: get("/experimental/opaqueLsp/hoverLinks") != false,
            related_information: has("/textDocument/publishDiagnostics/relatedInformation"),
            progress: has("/window/workDoneProgress"),
            code_action_literals: get("/textDocument/codeAction/codeActionLiteralSupport").is_object(),
            versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            configuration: has("/workspace/configuration"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            status: has("/experimental/opaqueLsp/status"),
            decides_trust: has("/experimental/opaqueLsp/trust"),
            own_commands: get("/experimental/opaqueLsp/commands").clone(),
        }
    }

    pub fn server_capabilities(&self) -> ServerCapabilities {
        let commands = COMMANDS.into_iter().filter(|command| !lists(&self.own_commands, command));
        let commands = commands.chain((!self.code_action_literals).then_some(APPLY_EDIT));
        let kinds = vec![CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE, FIX_ALL, CodeActionKind::EMPTY];
        ServerCapabilities {
            position_encoding: Some(match self.unit {
                Unit::Utf8 => PositionEncodingKind::UTF8,
                Unit::Utf16 => PositionEncodingKind::UTF16,
                Unit::Char => PositionEncodingKind::UTF32,
            }),
            text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
                open_close: Some(true),
                change: Some(TextDocumentSyncKind::INCREMENTAL),
                save: Some(TextDocumentSyncSaveOptions::Supported(true)),
                ..Default::default()
            })),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            type_definition_provider: Some(true.into()),
            references_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
            code_action_provider: Some(match self.code_action_literals {
                true => CodeActionOptions { code_action_kinds: Some(kinds), ..Default::default() }.into(),
                false => true.into(),
            }),
            inlay_hint_provider: Some(OneOf::Left(true)),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: commands.map(str::to_owned).collect(),
                ..Default::default()
            }),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                    supported: Some(true),
                    change_notifications: Some(OneOf::Left(true)),
                }),
                file_operations: None,
            }),
            ..Default::default()
        }
    }
}

fn lists(array: &Value, item: &str) -> bool {
    array.as_array().is_some_and(|items| items.iter().any(|listed| listed == item))
}
