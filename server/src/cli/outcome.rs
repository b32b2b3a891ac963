//! How a command ends: its exit status, what it prints, or why it could not run.

use std::io::{self, Write};

use opaque_insight::{Cancelled, Notice, OpenError, Severity};

use super::human;

#[derive(Clone, Copy)]
pub enum Exit {
    NoErrorFound = 0,
    ErrorsFound = 1,
    CouldNotRun = 2,
}

impl Exit {
    pub fn errors_if(errors_found: bool) -> Self {
        if errors_found { Self::ErrorsFound } else { Self::NoErrorFound }
    }
}

/// Why a command could not run.
pub struct Failure(pub Vec<Notice>);

impl Failure {
    pub fn of_panic() -> Self {
        Failure::new("opaque-lsp panicked".into(), Some("please report this, with the message above"))
    }

    pub fn of_format() -> Self {
        Failure::new("this command does not have that format".into(), Some("use `--format human` or `--format json`"))
    }

    pub fn new(message: String, help: Option<&str>) -> Self {
        Notice { severity: Severity::Error, message, help: help.map(str::to_owned), span: None }.into()
    }
}

impl From<Notice> for Failure {
    fn from(notice: Notice) -> Self {
        Self(vec![Notice { severity: Severity::Error, ..notice }])
    }
}

impl From<Cancelled> for Failure {
    fn from(cancelled: Cancelled) -> Self {
        Self::new(cancelled.to_string(), None)
    }
}

impl From<OpenError> for Failure {
    fn from(error: OpenError) -> Self {
        match error {
            OpenError::Cancelled => Cancelled.into(),
            OpenError::Refused(notice) => notice.into(),
        }
    }
}

pub fn show_notices(notices: &[Notice]) {
    for notice in notices {
        // There is nowhere left to say that standard error is closed.
        let _ = writeln!(io::stderr(), "{}\n", human::notice(notice));
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print(output: &str) -> Result<(), Failure> {
    match io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write the output: {error}"), None))
        }
        _ => Ok(()),
    }
}
