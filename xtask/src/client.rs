//! Just enough of an editor to drive a language server.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::usage::Process;

/// Long enough for a first run, which builds the project's procedural macros.
const PATIENCE: Duration = Duration::from_secs(600);
const RETRY_PAUSE: Duration = Duration::from_millis(10);

pub struct Server {
    pub program: PathBuf,
    pub settings: Value,
}

/// Dropping a client ends its server.
pub struct Client {
    server: Child,
    input: Input,
    responses: Receiver<Response>,
    /// Each file that diagnostics were published for, and those.
    published: Receiver<(String, Vec<Value>)>,
    last_request: i32,
    /// The first that was opened, which a method means if it takes no file.
    document: String,
}

/// Lines and UTF-16 columns, counted from 0.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone)]
struct Input(Arc<Mutex<ChildStdin>>);

impl Client {
    pub fn start(server: &Server, root: &Path, file: &Path) -> Result<Client> {
        let mut child = Command::new(&server.program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("could not run `{}`", server.program.display()))?;
        let input = Input(Arc::new(Mutex::new(child.stdin.take().expect("it was piped"))));
        let (responses, published) = listen(BufReader::new(child.stdout.take().expect("it was piped")), input.clone());
        let mut client =
            Client { server: child, input, responses, published, last_request: 0, document: file_uri(file)? };

        let initialization = json!({
            "processId": std::process::id(),
            "rootUri": file_uri(root)?,
            "capabilities": { "textDocument": { "hover": { "contentFormat": ["markdown"] } } },
            "initializationOptions": server.settings,
        });
        client.request("initialize", initialization)?.result.context("the server refused to start")?;
        client.notify("initialized", json!({}))?;
        client.open(file, &std::fs::read_to_string(file)?)?;
        Ok(client)
    }

    pub fn open(&self, file: &Path, text: &str) -> Result<()> {
        let document = json!({ "uri": file_uri(file)?, "languageId": "rust", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }))
    }

    pub fn set_text(&self, file: &Path, version: u32, text: &str) -> Result<()> {
        let document = json!({ "uri": file_uri(file)?, "version": version });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [{ "text": text }] }))
    }

    pub fn hover(&mut self, file: &Path, position: Position) -> Result<Value> {
        let parameters = json!({ "textDocument": { "uri": file_uri(file)? }, "position": position });
        self.request("textDocument/hover", parameters).map(|response| response.result.unwrap_or_default())
    }

    /// The diagnostics that have come since the last call, oldest first, each with the URI of its file.
    pub fn take_published(&self) -> impl Iterator<Item = (String, Vec<Value>)> {
        self.published.try_iter()
    }

    pub fn process(&self) -> Process {
        Process(self.server.id())
    }

    pub fn replace(&self, version: u32, start: Position, end: Position, text: &str) -> Result<()> {
        let change = json!({ "range": { "start": start, "end": end }, "text": text });
        let document = json!({ "uri": self.document, "version": version });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }))
    }

    /// Hovers until the answer holds `expected`. A server that is still loading answers with nothing, or an error.
    pub fn hover_until(&mut self, position: Position, expected: &str) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        let parameters = json!({ "textDocument": { "uri": self.document }, "position": position });
        loop {
            let hover = self.request("textDocument/hover", parameters.clone())?.result.unwrap_or_default();
            if hover["contents"].to_string().contains(expected) {
                return Ok(());
            }
            if Instant::now() > deadline {
                bail!("no hover showed `{expected}`; the last was {hover}");
            }
            std::thread::sleep(RETRY_PAUSE);
        }
    }

    pub fn wait_for_errors(&self, file: &Path, has_any: bool) -> Result<()> {
        let awaited = file_uri(file)?;
        loop {
            let (uri, diagnostics) = self.published.recv_timeout(PATIENCE).context("the diagnostics did not come")?;
            if uri == awaited && diagnostics.is_empty() != has_any {
                return Ok(());
            }
        }
    }

    pub fn count_lenses(&mut self) -> Result<usize> {
        let lenses = self.request("textDocument/codeLens", json!({ "textDocument": { "uri": self.document } }))?;
        Ok(lenses.result.as_ref().and_then(Value::as_array).map_or(0, Vec::len))
    }

    /// Lets the server finish what it does on the way out, such as saving its answers.
    pub fn stop(mut self) -> Result<()> {
        self.request("shutdown", Value::Null)?;
        self.notify("exit", Value::Null)?;
        // The channel closes when the server's output does.
        let _ = self.responses.recv_timeout(Duration::from_secs(5));
        Ok(())
    }

    fn request(&mut self, method: &str, parameters: Value) -> Result<Response> {
        self.last_request += 1;
        self.input.send(Request::new(self.last_request.into(), method.to_owned(), parameters))?;
        self.responses.recv_timeout(PATIENCE).with_context(|| format!("the server did not answer `{method}`"))
    }

    fn notify(&self, method: &str, parameters: Value) -> Result<()> {
        self.input.send(Notification::new(method.to_owned(), parameters))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

impl Input {
    fn send(&self, message: impl Into<Message>) -> Result<()> {
        let mut pipe = self.0.lock().expect("writing does not panic");
        message.into().write(&mut *pipe).context("the server stopped reading")
    }
}

/// Passes on responses and diagnostics, and grants the server's own requests, so that it never waits for us.
fn listen(
    mut output: impl std::io::BufRead + Send + 'static,
    input: Input,
) -> (Receiver<Response>, Receiver<(String, Vec<Value>)>) {
    let ((sender, responses), (publisher, published)) = (mpsc::channel(), mpsc::channel());
    std::thread::spawn(move || -> Result<()> {
        while let Some(message) = Message::read(&mut output)? {
            match message {
                Message::Response(response) => sender.send(response)?,
                Message::Request(request) => input.send(Response::new_ok(request.id, Value::Null))?,
                Message::Notification(Notification { params, .. }) => {
                    if let Some((uri, diagnostics)) = params["uri"].as_str().zip(params["diagnostics"].as_array()) {
                        publisher.send((uri.to_owned(), diagnostics.clone()))?;
                    }
                }
            }
        }
        Ok(())
    });
    (responses, published)
}

fn file_uri(path: &Path) -> Result<String> {
    let uri = url::Url::from_file_path(path).ok().with_context(|| format!("{} is not a full path", path.display()))?;
    Ok(uri.into())
}

impl Position {
    pub fn at(text: &str, offset: usize) -> Position {
        let before = &text[..offset];
        let on_the_line = before.rsplit('\n').next().unwrap_or_default();
        Position { line: before.matches('\n').count(), character: on_the_line.encode_utf16().count() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units() {
        let text = "a\r\n🦀b";
        let position = Position::at(text, text.find('b').unwrap());
        assert_eq!((position.line, position.character), (1, 2));
    }
}
