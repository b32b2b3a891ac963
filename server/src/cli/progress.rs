//! Progress on standard error: a spinner in a terminal, and plain lines in a log.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use opaque_insight::OnProgress;

/// A log gets a line at most this often, and so none for a quick run.
const LOG_INTERVAL: Duration = Duration::from_secs(1);

pub enum Progress {
    Silent,
    Spinner(ProgressBar),
    Log { started: Instant },
}

impl Progress {
    pub fn start(is_quiet: bool) -> Self {
        if is_quiet {
            return Self::Silent;
        }
        if !io::stderr().is_terminal() {
            return Self::Log { started: Instant::now() };
        }
        let style = ProgressStyle::with_template("{spinner:.green} {elapsed:>3.dim} {wide_msg}");
        let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is well formed"));
        spinner.enable_steady_tick(Duration::from_millis(100));
        Self::Spinner(spinner)
    }

    pub fn reporter(&self) -> OnProgress {
        match self {
            Self::Silent => Arc::new(|_| ()),
            Self::Spinner(spinner) => {
                let spinner = spinner.clone();
                Arc::new(move |work| spinner.set_message(work.to_owned()))
            }
            &Self::Log { started } => {
                let last_line = Mutex::new(started);
                Arc::new(move |work| {
                    let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
                    if last_line.elapsed() > LOG_INTERVAL {
                        *last_line = Instant::now();
                        let _ = writeln!(io::stderr(), "[{:5.1}s] {work}", started.elapsed().as_secs_f32());
                    }
                })
            }
        }
    }

    pub fn finish(&self) {
        if let Self::Spinner(spinner) = self {
            spinner.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.finish();
    }
}
