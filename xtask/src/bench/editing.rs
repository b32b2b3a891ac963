//! Starts a server on a site, edits there, and times the hovers.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use super::site::{Asker, Site, Version};
use super::{Figures, Measure, median_time, timed};
use crate::client::{Client, Server};

pub struct Sessions<'a> {
    pub site: &'a Site,
    pub starts: u32,
    pub edits: u32,
}

impl Sessions<'_> {
    pub fn of_opaque_lsp(&self, program: &Path) -> Result<Figures> {
        let server = |on: bool| Server { program: program.to_owned(), settings: json!({ "cache": { "enable": on } }) };
        self.warm_up(&server(true), Asker::OpaqueLsp)?;
        let reopening = self.start_time(&server(true), Asker::OpaqueLsp, |_| 0)?;
        let first_start = self.start_time(&server(false), Asker::OpaqueLsp, |run| run)?;
        let mut figures = self.session(&server(true), Asker::OpaqueLsp)?;
        figures.extend([(Measure::Reopening, reopening), (Measure::FirstStart, first_start)]);
        figures.extend(self.hovers_on_future(&server(true))?);
        Ok(figures)
    }

    pub fn of_rust_analyzer(&self, program: &Path) -> Result<Figures> {
        // Its `cargo check` would compete for the cores, and is measured apart.
        let server = Server { program: program.to_owned(), settings: json!({ "checkOnSave": false }) };
        self.warm_up(&server, Asker::RustAnalyzer)?;
        let mut figures = self.session(&server, Asker::RustAnalyzer)?;
        // It saves nothing, so its starts are all alike.
        let start = figures[&Measure::Start];
        figures.extend([(Measure::Reopening, start), (Measure::FirstStart, start)]);
        Ok(figures)
    }

    fn hovers_on_future(&self, server: &Server) -> Result<Figures> {
        let (mut client, _) = self.first_answer(server, Asker::OpaqueLsp, 0)?;
        client.process().wait_until_quiet()?;
        let (mut current, mut figures) = (Version::default(), Figures::new());
        for (measure, keyword) in [(Measure::AsyncHover, "async"), (Measure::AwaitHover, "await")] {
            let time = median_time(1..=self.edits / 3, |_| {
                let version = Version { body: current.body + 1, has_future: true, ..current };
                let (from, to, text) = self.site.edit(std::mem::replace(&mut current, version), version);
                let (position, expected) = self.site.question_on_future(keyword, version);
                timed(|| {
                    client.replace(version.body, from, to, &text)?;
                    client.hover_until(position, &expected)
                })
            })?;
            figures.insert(measure, time);
        }
        client.stop().map(|()| figures)
    }

    fn warm_up(&self, server: &Server, asker: Asker) -> Result<()> {
        let (client, _) = self.first_answer(server, asker, 0)?;
        client.process().wait_until_quiet()?;
        client.stop()
    }

    fn first_answer(&self, server: &Server, asker: Asker, body: u32) -> Result<(Client, Duration)> {
        let version = Version { body, ..Version::default() };
        self.site.save(version)?;
        let ((position, expected), start) = (self.site.question(asker, version), Instant::now());
        let mut client = Client::start(server, &self.site.package, &self.site.file)?;
        client.hover_until(position, &expected)?;
        Ok((client, start.elapsed()))
    }

    /// `body` gives the version of the source that each run finds on disk.
    fn start_time(&self, server: &Server, asker: Asker, body: fn(u32) -> u32) -> Result<f64> {
        median_time(1..=self.starts, |run| {
            let (client, elapsed) = self.first_answer(server, asker, body(run))?;
            client.stop().map(|()| elapsed)
        })
    }

    fn session(&self, server: &Server, asker: Asker) -> Result<Figures> {
        let start = self.start_time(server, asker, |run| 1000 + run)?;
        let (mut client, _) = self.first_answer(server, asker, 0)?;
        let process = client.process();
        process.wait_until_quiet()?;
        let idle_memory = process.memory()?;

        let (mut current, mut count) = (Version::default(), 0);
        let mut edit_and_ask = |version: Version| {
            let (from, to, text) = self.site.edit(std::mem::replace(&mut current, version), version);
            let (position, expected) = self.site.question(asker, version);
            count += 1;
            timed(|| client.replace(count, from, to, &text).and_then(|()| client.hover_until(position, &expected)))
        };
        let mut memories = Vec::new();
        let body_edit = median_time(1..=self.edits, |body| {
            let elapsed = edit_and_ask(Version { body, ..Version::default() })?;
            memories.push(process.memory()?);
            Ok(elapsed)
        })?;
        let (edited, mut under_macro) = (Version { body: self.edits, ..Version::default() }, None);
        if self.site.can_be_instrumented()? {
            let instrumented = Version { is_instrumented: true, ..edited };
            edit_and_ask(instrumented)?;
            let time = median_time(1..=self.edits, |body| edit_and_ask(Version { body, ..instrumented }))?;
            under_macro = Some((Measure::BodyEditUnderMacro, time));
            edit_and_ask(edited)?;
        }
        let signature_edit =
            median_time(1..=self.edits / 10, |length| edit_and_ask(Version { parameter: Some(length), ..edited }))?;
        process.wait_until_quiet()?;
        let figures = [
            (Measure::Start, start),
            (Measure::BodyEdit, body_edit),
            (Measure::SignatureEdit, signature_edit),
            (Measure::PeakMemory, process.peak_memory()?),
            (Measure::IdleMemory, idle_memory),
            (Measure::MemoryGrowth, memories[memories.len() - 1] - memories[memories.len() / 10]),
            (Measure::IdleCpu, process.cpu_percent_over(Duration::from_secs(2))?),
        ];
        client.stop().map(|()| figures.into_iter().chain(under_macro).collect())
    }
}
