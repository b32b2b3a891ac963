//! Progress on standard error: a spinner in a terminal, and plain lines in a log.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use opaque_insight::OnProgress;

/// A log hears nothing of a run that is shorter than this.
const QUICK_RUN: Duration = Duration::from_secs(1);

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
            &Self::Log { started } => Arc::new(move |work| {
                if started.elapsed() > QUICK_RUN {
                    let _ = writeln!(io::stderr(), "[{:5.1}s] {work}", started.elapsed().as_secs_f32());
                }
            }),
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
