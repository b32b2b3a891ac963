//! Each LSP method, handed on to the session.

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::request::{GotoTypeDefinitionParams, GotoTypeDefinitionResponse};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::document::path_of;
use super::mailbox::Urgency;
use super::names::NAME;
use super::session::Session;
use super::{actions, commands, features};
use crate::process;

pub struct Handlers {
    client: Client,
    session: OnceLock<Arc<Session>>,
}

impl Handlers {
    pub fn new(client: Client) -> Self {
        Self { client, session: OnceLock::new() }
    }

    pub async fn explain(&self, at: TextDocumentPositionParams) -> Result<Option<Value>> {
        self.session().ask_at(&at.text_document.uri, at.position, features::explanation).await
    }

    pub async fn future(&self, at: TextDocumentPositionParams) -> Result<Option<Value>> {
        self.session().ask_at(&at.text_document.uri, at.position, features::future).await
    }

    fn session(&self) -> &Session {
        self.session.get().expect("tower-lsp calls no handler before `initialize`")
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Handlers {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        if let Some(editor) = params.process_id {
            process::exit_with(editor);
        }
        let session = self.session.get_or_init(|| Session::start(self.client.clone(), params));
        Ok(InitializeResult {
            capabilities: session.abilities.server_capabilities(),
            server_info: Some(ServerInfo { name: NAME.into(), version: Some(env!("CARGO_PKG_VERSION").into()) }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.session().register_watchers();
        self.session().configure(Value::Null).await;
    }

    async fn shutdown(&self) -> Result<()> {
        self.session().stop().await;
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.session().configure(params.settings).await;
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.session().change_folders(&params.event.added, &params.event.removed);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.session().files_changed(params.changes.iter().filter_map(|change| path_of(&change.uri)).collect());
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let item = params.text_document;
        if item.language_id == "rust" || item.uri.path().ends_with(".rs") {
            self.session().open(item);
        }
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.session().edit(&params.text_document, params.content_changes);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.session().files_changed(path_of(&params.text_document.uri).into_iter().collect());
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.session().close(&params.text_document.uri);
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = params.text_document_position_params;
        self.session().hover(&at.text_document.uri, at.position).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        let uses = self.session().ask_at(&at.text_document.uri, at.position, features::defining_uses).await?;
        Ok(unless_empty(uses).map(Into::into))
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let at = params.text_document_position;
        self.session().ask_at(&at.text_document.uri, at.position, features::defining_uses).await.map(unless_empty)
    }

    async fn goto_type_definition(
        &self,
        params: GotoTypeDefinitionParams,
    ) -> Result<Option<GotoTypeDefinitionResponse>> {
        let at = params.text_document_position_params;
        let definitions = self.session().ask_at(&at.text_document.uri, at.position, features::type_definitions).await?;
        Ok(unless_empty(definitions).map(Into::into))
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        let (at, unit) = (params.text_document_position_params, self.session().abilities.unit);
        let highlights = self.session().ask(&at.text_document.uri, Urgency::Decoration, move |analysis, document| {
            features::highlights(analysis, document, document.text.offset(at.position, unit))
        });
        highlights.await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        if !self.session().settings().lenses {
            return Ok(Some(Vec::new()));
        }
        self.session().ask(&params.text_document.uri, Urgency::Decoration, features::lenses).await.map(Some)
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let settings = self.session().settings();
        if !settings.inlay_hints && !settings.await_hints {
            return Ok(Some(Vec::new()));
        }
        let hints = self.session().ask(&params.text_document.uri, Urgency::Decoration, move |analysis, document| {
            features::inlay_hints(analysis, document, params.range)
        });
        hints.await.map(Some)
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let CodeActionParams { text_document, range, context, .. } = params;
        let actions = self.session().ask(&text_document.uri, Urgency::Decoration, move |analysis, document| {
            actions::code_actions(analysis, document, range, context.only.as_deref())
        });
        let actions::Offer { actions, log } = actions.await?;
        if let Some(log) = log {
            self.session().client.log_message(MessageType::INFO, log).await;
        }
        let actions = actions.into_iter();
        Ok(Some(match self.session().abilities.code_action_literals {
            true => actions.map(Into::into).collect(),
            false => actions.map(|action| actions::as_command(action).into()).collect(),
        }))
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(self.session(), &params.command, params.arguments).await
    }
}

fn unless_empty(locations: Vec<Location>) -> Option<Vec<Location>> {
    (!locations.is_empty()).then_some(locations)
}
