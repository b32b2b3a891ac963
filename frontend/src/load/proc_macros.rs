//! Expands proc macros in the toolchain's proc-macro server, which is started again when it dies or hangs.

use std::any::Any;
use std::io::{self, BufReader, Cursor, Read, Write};
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fmt, fs};

use opaque_project::process::{self, POLL, ProcessTree};
use opaque_project::{Cancel, Cancelled, Checkup, LoadNotice, MISSING_SERVER_HELP, Options};
use parking_lot::Mutex;
use ra_ap_base_db::{AbsPathBuf, Env, SourceDatabase};
use ra_ap_hir_expand::proc_macro::{ProcMacro, ProcMacroExpander, ProcMacroExpansionError, ProcMacroKind};
use ra_ap_hir_expand::tt::TopSubtree;
use ra_ap_intern::Symbol;
use ra_ap_proc_macro_api::process::ProcessExit;
use ra_ap_proc_macro_api::{self as api, MacroDylib, ProcMacroClient, ServerError};
use ra_ap_span::Span;
use rustc_hash::FxHashMap;

use super::database::unwind_cancelled;

const TIME_LIMIT: Duration = Duration::from_secs(30);
/// How long a cancelled expansion may go on, which is cheaper than starting the server again.
const GRACE: Duration = Duration::from_millis(250);

/// Examines the toolchain that `folder` selects, std's sources and the proc-macro server. Installs nothing.
pub fn doctor(folder: &Path, options: &Options) -> Vec<Checkup> {
    let probe =
        |program| Server::new(program, false, Cancel::default()).connect().map(drop).map_err(|it| it.to_string());
    opaque_project::doctor(folder, options, probe)
}

pub(super) struct Server {
    program: Option<PathBuf>,
    reads_spans: bool,
    cancel: Cancel,
    connection: Mutex<Option<Connection>>,
    /// The macros that hung or brought the server down. They are not run again.
    broken: Mutex<Vec<(PathBuf, String)>>,
    notices: Mutex<Vec<LoadNotice>>,
    has_panicked: AtomicBool,
}

// A panic leaves either no connection or a sound one.
impl RefUnwindSafe for Server {}

struct Connection {
    client: ProcMacroClient,
    libraries: FxHashMap<PathBuf, Vec<api::ProcMacro>>,
}

impl Server {
    /// Starts nothing yet.
    pub(super) fn new(program: Option<PathBuf>, reads_spans: bool, cancel: Cancel) -> Arc<Self> {
        let (connection, broken, notices, has_panicked) = Default::default();
        Arc::new(Self { program, reads_spans, cancel, connection, broken, notices, has_panicked })
    }

    pub(super) fn notices(&self) -> Vec<LoadNotice> {
        self.notices.lock().clone()
    }

    /// Whether a macro has. It may not the next time.
    pub(super) fn has_panicked(&self) -> bool {
        self.has_panicked.load(Ordering::Relaxed)
    }

    /// Deletes a library that does not load, or that brought a server down before, so that Cargo builds it again.
    /// Cargo itself only looks whether the file is there.
    pub(super) fn discard_if_damaged(&self, dylib: &Path) -> Result<bool, Cancelled> {
        let has_crashed = fs::remove_file(crash_mark(dylib)).is_ok();
        let is_damaged = has_crashed || self.with_library(dylib, |_| Ok(()))?.is_err() && self.connect().is_ok();
        Ok(is_damaged && fs::remove_file(dylib).is_ok())
    }

    pub(super) fn load(self: &Arc<Self>, dylib: &Path) -> Result<Result<Vec<ProcMacro>, String>, Cancelled> {
        let describe = |found: &api::ProcMacro| ProcMacro {
            name: Symbol::intern(found.name()),
            kind: match found.kind() {
                api::ProcMacroKind::CustomDerive => ProcMacroKind::CustomDerive,
                api::ProcMacroKind::Attr => ProcMacroKind::Attr,
                api::ProcMacroKind::Bang => ProcMacroKind::Bang,
            },
            expander: Arc::new(Expander { server: self.clone(), dylib: dylib.to_owned(), name: found.name().into() }),
            disabled: false,
        };
        let loaded = self.with_library(dylib, |macros| Ok(macros.iter().map(describe).collect()))?;
        Ok(loaded.map_err(|error| {
            let help = if self.program.is_some() { "reload, or turn proc macros off" } else { MISSING_SERVER_HELP };
            self.report(LoadNotice::warning(format!("proc macros could not be loaded: {error}"), help));
            error.to_string()
        }))
    }

    /// Tries a second time on a new server, since the first may have died of something else.
    fn with_library<T>(
        &self,
        dylib: &Path,
        ask: impl Fn(&[api::ProcMacro]) -> io::Result<T>,
    ) -> Result<io::Result<T>, Cancelled> {
        let mut slot = self.connection.lock();
        let mut attempt = || {
            let mut connection = slot.take().map_or_else(|| self.connect(), Ok)?;
            let answer = ask(connection.library(dylib)?)?;
            *slot = Some(connection);
            Ok(answer)
        };
        let is_worth_retrying =
            |error: &io::Error| error.kind() != io::ErrorKind::TimedOut && !self.cancel.is_cancelled();
        match attempt().or_else(|error| if is_worth_retrying(&error) { attempt() } else { Err(error) }) {
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted || self.cancel.is_cancelled() => {
                Err(Cancelled)
            }
            answer => Ok(answer),
        }
    }

    fn connect(&self) -> io::Result<Connection> {
        let program =
            self.program.as_deref().ok_or_else(|| io::Error::other("the toolchain has no proc-macro server"))?;
        let spawn = |format: Option<api::ProtocolFormat>| {
            let mut command = Command::new(program);
            command.env("RUST_ANALYZER_INTERNALS_DO_NOT_USE", "this is unstable");
            command.args(format.map(|format| format!("--format={format}")));
            let mut tree =
                ProcessTree::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()))?;
            let input = tree.child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
            let requests = Requests { input, reads_spans: self.reads_spans };
            let lines = Mutex::new(process::lines_of(tree.child.stdout.take()));
            let replies = Replies { lines, line: Cursor::default(), cancel: self.cancel.clone() };
            Ok((Box::new(Process(tree)) as _, Box::new(requests) as _, Box::new(BufReader::new(replies)) as _))
        };
        let client = ProcMacroClient::with_io_channels(&absolute(program)?, spawn, None, 1)?;
        Ok(Connection { client, libraries: FxHashMap::default() })
    }

    fn report(&self, notice: LoadNotice) {
        let mut notices = self.notices.lock();
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }
}

impl Connection {
    fn library(&mut self, dylib: &Path) -> io::Result<&[api::ProcMacro]> {
        if !self.libraries.contains_key(dylib) {
            let macros = self.client.load_dylib(MacroDylib::new(absolute(dylib)?)).map_err(io_error)?;
            self.libraries.insert(dylib.to_owned(), macros);
        }
        Ok(&self.libraries[dylib])
    }
}

struct Expander {
    server: Arc<Server>,
    dylib: PathBuf,
    name: String,
}

impl ProcMacroExpander for Expander {
    fn expand(
        &self,
        _: &dyn SourceDatabase,
        input: &TopSubtree,
        attribute: Option<&TopSubtree>,
        env: &Env,
        def_site: Span,
        call_site: Span,
        mixed_site: Span,
        folder: String,
    ) -> Result<TopSubtree, ProcMacroExpansionError> {
        let identity = (self.dylib.clone(), self.name.clone());
        let failure = format!("the proc macro `{}` brought its server down or hung", self.name);
        if self.server.broken.lock().contains(&identity) {
            return Err(ProcMacroExpansionError::System(failure));
        }
        let expanded = self.server.with_library(&self.dylib, |macros| {
            let found = macros.iter().find(|it| it.name() == self.name).ok_or(io::ErrorKind::NotFound)?;
            let (attribute, env) = (attribute.map(TopSubtree::view), env.clone().into());
            found
                .expand(input.view(), attribute, env, def_site, call_site, mixed_site, folder.clone(), None)
                .map_err(io_error)
        });
        match expanded {
            Err(Cancelled) => unwind_cancelled(),
            Ok(Ok(expansion)) => expansion.map_err(|message| {
                self.server.has_panicked.store(true, Ordering::Relaxed);
                ProcMacroExpansionError::Panic(format!("it panicked: {message}"))
            }),
            Ok(Err(error)) => {
                if error.kind() != io::ErrorKind::TimedOut {
                    // Without the mark, the library only stays as it is.
                    _ = fs::write(crash_mark(&self.dylib), "");
                }
                self.server.broken.lock().push(identity);
                let help = "fix the macro and reload, or turn proc macros off";
                self.server.report(LoadNotice::warning(format!("{failure}: {error}"), help));
                Err(ProcMacroExpansionError::System(failure))
            }
        }
    }

    fn eq_dyn(&self, other: &dyn ProcMacroExpander) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|it| it.dylib == self.dylib && it.name == self.name)
    }
}

impl fmt::Debug for Expander {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// The server's standard input. The client has no setting for the kind of spans, but follows what the server answers.
struct Requests {
    input: ChildStdin,
    reads_spans: bool,
}

impl Write for Requests {
    fn write(&mut self, request: &[u8]) -> io::Result<usize> {
        if self.reads_spans || !request.starts_with(br#"{"SetConfig""#) {
            return self.input.write(request);
        }
        self.input.write_all(br#"{"SetConfig":{"span_mode":"Id"}}"#).map(|()| request.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.input.flush()
    }
}

/// The server's standard output, which fails rather than block for ever.
struct Replies {
    lines: Mutex<Receiver<Vec<u8>>>,
    line: Cursor<Vec<u8>>,
    cancel: Cancel,
}

impl Read for Replies {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let started = Instant::now();
        while self.line.position() == self.line.get_ref().len() as u64 {
            match self.lines.get_mut().recv_timeout(POLL) {
                Ok(line) => self.line = Cursor::new(line),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(RecvTimeoutError::Timeout) if started.elapsed() > TIME_LIMIT => {
                    let message = format!("no answer within the limit of {} seconds", TIME_LIMIT.as_secs());
                    return Err(io::Error::new(io::ErrorKind::TimedOut, message));
                }
                Err(RecvTimeoutError::Timeout) if started.elapsed() > GRACE && self.cancel.is_cancelled() => {
                    return Err(io::ErrorKind::ConnectionAborted.into());
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.line.read(buffer)
    }
}

struct Process(ProcessTree);

impl ProcessExit for Process {
    fn exit_err(&mut self) -> Option<ServerError> {
        let status = self.0.child.try_wait().ok()??;
        Some(ServerError { message: format!("the proc-macro server ended with {status}"), io: None })
    }
}

fn crash_mark(dylib: &Path) -> PathBuf {
    dylib.with_extension("crashed")
}

fn io_error(error: ServerError) -> io::Error {
    io::Error::new(error.io.as_ref().map_or(io::ErrorKind::Other, |cause| cause.kind()), error.to_string())
}

pub(super) fn absolute(path: &Path) -> io::Result<AbsPathBuf> {
    let absolute = path.to_str().and_then(|path| AbsPathBuf::try_from(path).ok());
    absolute.ok_or_else(|| io::Error::other(format!("`{}` is not an absolute path in UTF-8", path.display())))
}
