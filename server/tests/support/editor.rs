//! An editor. Places are named by the text that stands there.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Value, json};

use super::transport::Server;
use super::{Folder, eventually};

pub struct Setup {
    pub settings: Value,
    pub capabilities: Value,
    pub folders: Vec<&'static str>,
    pub variables: Vec<(&'static str, &'static str)>,
    pub process_id: Option<u32>,
}

impl Default for Setup {
    /// An editor that offers to watch files. After [`Editor::changed_on_disk`], the next answer knows of the change.
    fn default() -> Self {
        let capabilities = json!({
            "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true }, "codeLens": { "refreshSupport": true } },
            "window": { "workDoneProgress": true, "showDocument": { "support": true } },
            "textDocument": {
                "publishDiagnostics": { "relatedInformation": true },
                "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
            },
            "experimental": { "opaqueLsp": { "status": true } },
        });
        Setup { settings: json!({}), capabilities, folders: vec![""], variables: Vec::new(), process_id: None }
    }
}

/// When it is dropped, the test fails if the server has panicked.
pub struct Editor<'a> {
    pub server: Server,
    pub offered: Value,
    /// The answer to `workspace/configuration`.
    pub configuration: Value,
    pub expects_panic: bool,
    folder: &'a Folder,
    /// Every message from the server so far.
    heard: Vec<Value>,
    buffers: HashMap<String, Buffer>,
    last_number: u64,
}

struct Buffer {
    version: u64,
    text: String,
}

impl Folder {
    pub fn editor(&self) -> Editor<'_> {
        self.editor_with(json!({}))
    }

    pub fn editor_with(&self, settings: Value) -> Editor<'_> {
        Editor::start(self, Setup { settings, ..Setup::default() })
    }
}

impl<'a> Editor<'a> {
    pub fn start(folder: &'a Folder, mut setup: Setup) -> Self {
        let mut editor = Editor {
            server: Server::start(folder.command().envs(setup.variables)),
            offered: Value::Null,
            configuration: Value::Null,
            expects_panic: false,
            folder,
            heard: Vec::new(),
            buffers: HashMap::new(),
            last_number: 0,
        };
        setup.settings.as_object_mut().unwrap().entry("std").or_insert(json!({ "embedded": true }));
        let folders = setup.folders.iter().map(|name| json!({ "uri": folder.uri(name), "name": name }));
        let parameters = json!({
            "processId": setup.process_id,
            "capabilities": setup.capabilities,
            "workspaceFolders": folders.collect::<Vec<_>>(),
            "initializationOptions": setup.settings,
        });
        editor.offered = editor.request("initialize", parameters)["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn quit(mut self) {
        self.request("shutdown", Value::Null);
        self.server.send(json!({ "method": "exit" }));
        assert_eq!(self.server.exit_status(), Some(0));
    }

    pub fn open(&mut self, file: &str) {
        self.open_with(file, &self.folder.read(file));
    }

    pub fn open_with(&mut self, file: &str, text: &str) {
        let version = self.next_number();
        self.buffers.insert(file.to_owned(), Buffer { version, text: text.to_owned() });
        let document = json!({ "uri": self.folder.uri(file), "languageId": "rust", "version": version, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn close(&mut self, file: &str) {
        self.buffers.remove(file);
        self.notify("textDocument/didClose", self.about(file));
    }

    pub fn text(&self, file: &str) -> &str {
        &self.buffers[file].text
    }

    #[track_caller]
    pub fn replace(&mut self, file: &str, old: &str, new: &str) {
        let start = self.find(file, old);
        self.splice(file, start..start + old.len(), new);
    }

    pub fn splice(&mut self, file: &str, bytes: Range<usize>, new: &str) {
        let change = json!({ "range": self.range(file, bytes.clone()), "text": new });
        let version = self.next_number();
        let buffer = self.buffers.get_mut(file).unwrap();
        buffer.text.replace_range(bytes, new);
        buffer.version = version;
        let document = json!({ "uri": self.folder.uri(file), "version": version });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    /// Applies the edits of a code action.
    pub fn apply(&mut self, file: &str, action: &Value) {
        let edits = action["edit"]["changes"][self.folder.uri(file)].as_array().unwrap();
        let mut edits: Vec<_> = edits.iter().map(|edit| (self.bytes(file, &edit["range"]), &edit["newText"])).collect();
        edits.sort_by_key(|(bytes, _)| bytes.start);
        edits.into_iter().rev().for_each(|(bytes, text)| self.splice(file, bytes, text.as_str().unwrap()));
    }

    pub fn changed_on_disk(&mut self, files: &[&str]) {
        let changes: Vec<_> = files.iter().map(|file| json!({ "uri": self.folder.uri(file), "type": 2 })).collect();
        self.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    }

    pub fn configure(&mut self, settings: Value) {
        self.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
    }

    #[track_caller]
    pub fn hover(&mut self, file: &str, at: &str) -> Option<String> {
        self.request("textDocument/hover", self.at(file, at))["contents"]["value"].as_str().map(str::to_owned)
    }

    /// The hidden type of the first opaque after `start`, or else the whole hover.
    #[track_caller]
    pub fn hidden(&mut self, file: &str, start: &str) -> String {
        let hover = self.request("textDocument/hover", self.at_opaque(file, start));
        hidden_type_in(&hover)
    }

    #[track_caller]
    pub fn wait_for_hidden(&mut self, file: &str, start: &str, expected: &str) {
        eventually(expected, || (self.hidden(file, start) == expected).then_some(()));
    }

    pub fn lenses(&mut self, file: &str) -> Vec<Value> {
        self.list("textDocument/codeLens", self.about(file))
    }

    #[track_caller]
    pub fn actions(&mut self, file: &str, range: Value) -> Vec<Value> {
        let mut parameters = self.about(file);
        parameters["range"] = range;
        parameters["context"] = json!({ "diagnostics": [] });
        self.list("textDocument/codeAction", parameters)
    }

    /// Runs the command of a lens or a code action.
    pub fn execute(&mut self, command: &Value) -> Value {
        self.request("workspace/executeCommand", command.clone())
    }

    /// The first that are published for the buffer as it is now.
    #[track_caller]
    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        self.wait_for_diagnostics(file, |_| true)
    }

    /// Waits until what the editor shows for a file is as `expected`.
    #[track_caller]
    pub fn wait_for_diagnostics(&mut self, file: &str, expected: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let (uri, version) = (self.folder.uri(file), json!(self.buffers.get(file).map(|buffer| buffer.version)));
        self.wait_until(|editor| {
            let latest = editor.sent("textDocument/publishDiagnostics").filter(|it| it["uri"] == uri).last()?;
            latest["diagnostics"].as_array().filter(|shown| latest["version"] == version && expected(shown)).cloned()
        })
    }

    #[track_caller]
    pub fn wait_for_message(&mut self, part: &str) -> String {
        self.wait_until(|editor| editor.messages().into_iter().find(|message| message.contains(part)))
    }

    #[track_caller]
    pub fn wait_until_ready(&mut self, health: &str) -> Value {
        let is_ready = |status: &&Value| status["state"] == "ready" && status["health"] == health;
        self.wait_until(|editor| editor.sent("opaque-lsp/status").last().filter(is_ready).cloned())
    }

    /// The parameters of the latest request or notification of a kind.
    #[track_caller]
    pub fn wait_for(&mut self, method: &str) -> Value {
        self.wait_until(|editor| editor.sent(method).last().cloned())
    }

    pub fn messages(&self) -> Vec<String> {
        self.sent("window/showMessage").map(|shown| shown["message"].as_str().unwrap().to_owned()).collect()
    }

    pub fn sent<'s>(&'s self, method: &'s str) -> impl Iterator<Item = &'s Value> {
        self.heard.iter().filter(move |message| message["method"] == method).map(|message| &message["params"])
    }

    #[track_caller]
    pub fn wait_until<T>(&mut self, look: impl Fn(&Self) -> Option<T>) -> T {
        loop {
            if let Some(found) = look(self) {
                return found;
            }
            let message = match self.server.receive() {
                Ok(message) => message,
                Err(error) => panic!("{error}; the last messages: {:#}", json!(self.heard.rchunks(8).next())),
            };
            if let (Some(id), Some(method)) = (message.get("id"), message["method"].as_str()) {
                let result = match method {
                    "workspace/configuration" => json!([self.configuration]),
                    "window/showDocument" => json!({ "success": true }),
                    "workspace/applyEdit" => json!({ "applied": true }),
                    _ => Value::Null,
                };
                self.server.send(json!({ "id": id, "result": result }));
            }
            self.heard.push(message);
        }
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.server.send(json!({ "method": method, "params": parameters }));
    }

    /// Returns the request's id.
    pub fn ask(&mut self, method: &str, parameters: Value) -> Value {
        let id = self.next_number();
        self.server.send(json!({ "id": id, "method": method, "params": parameters }));
        id.into()
    }

    /// Takes the whole response, which has a `result` or an `error`.
    #[track_caller]
    pub fn response(&mut self, id: &Value) -> Value {
        let is_it = |message: &Value| message["id"] == *id && message.get("method").is_none();
        let index = self.wait_until(|editor| editor.heard.iter().position(is_it));
        self.heard.remove(index)
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        let id = self.ask(method, parameters);
        let mut response = self.response(&id);
        assert_eq!(response["error"], Value::Null, "in answer to {method}");
        response["result"].take()
    }

    /// No answer is an empty list.
    #[track_caller]
    pub fn list(&mut self, method: &str, parameters: Value) -> Vec<Value> {
        serde_json::from_value::<Option<_>>(self.request(method, parameters)).unwrap().unwrap_or_default()
    }

    pub fn about(&self, file: &str) -> Value {
        json!({ "textDocument": { "uri": self.folder.uri(file) } })
    }

    #[track_caller]
    pub fn at(&self, file: &str, text: &str) -> Value {
        self.at_offset(file, self.find(file, text))
    }

    #[track_caller]
    pub fn at_opaque(&self, file: &str, start: &str) -> Value {
        let start = self.find(file, start);
        self.at_offset(file, start + self.text(file)[start..].find("impl").unwrap())
    }

    pub fn at_offset(&self, file: &str, offset: usize) -> Value {
        json!({ "textDocument": { "uri": self.folder.uri(file) }, "position": self.position(file, offset) })
    }

    #[track_caller]
    pub fn range_of(&self, file: &str, text: &str) -> Value {
        let start = self.find(file, text);
        self.range(file, start..start + text.len())
    }

    pub fn whole(&self, file: &str) -> Value {
        self.range(file, 0..self.text(file).len())
    }

    pub fn text_in(&self, file: &str, range: &Value) -> &str {
        &self.text(file)[self.bytes(file, range)]
    }

    fn range(&self, file: &str, bytes: Range<usize>) -> Value {
        json!({ "start": self.position(file, bytes.start), "end": self.position(file, bytes.end) })
    }

    fn bytes(&self, file: &str, range: &Value) -> Range<usize> {
        let text = self.text(file);
        let offset = |position: &Value| {
            let mut offsets = (0..=text.len()).filter(|&offset| text.is_char_boundary(offset));
            offsets.find(|&offset| self.position(file, offset) == *position).expect("a position in the text")
        };
        offset(&range["start"])..offset(&range["end"])
    }

    fn position(&self, file: &str, offset: usize) -> Value {
        let before = &self.text(file)[..offset];
        let on_the_line = before.rsplit('\n').next().unwrap();
        let character = match self.offered["positionEncoding"].as_str() {
            Some("utf-8") => on_the_line.len(),
            Some("utf-32") => on_the_line.chars().count(),
            _ => on_the_line.encode_utf16().count(),
        };
        json!({ "line": before.matches('\n').count(), "character": character })
    }

    #[track_caller]
    fn find(&self, file: &str, text: &str) -> usize {
        let Some(offset) = self.text(file).find(text) else { panic!("no `{text}` in {file}") };
        offset
    }

    fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let log = self.server.log();
        eprint!("{log}");
        assert!(std::thread::panicking() || log.contains("panicked at") == self.expects_panic);
    }
}

/// The code that a hover opens with, or else all its text.
pub fn hidden_type_in(hover: &Value) -> String {
    let text = hover["contents"]["value"].as_str().unwrap_or("no hover");
    text.strip_prefix("```rust\n").and_then(|code| code.split("\n```").next()).unwrap_or(text).to_owned()
}
