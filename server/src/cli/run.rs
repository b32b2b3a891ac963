//! The workspace that a command asks its questions of.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use opaque_insight::{Cancel, Cancelled, Notice, Options, Problem, Severity, Span, Workspace, git, manifest};
use serde_json::Value;
use tower_lsp::lsp_types::Position;

use super::arguments::{Common, Cursor, Format};
use super::outcome::{Failure, print, show_notices};
use super::progress::Progress;
use crate::paths::{self, folder_of};
use crate::report::{self, Locator};
use crate::text::{Sources, Text, Unit};

/// A loaded workspace, and how to show its answers.
pub struct Run {
    /// Freeing it takes longer than most answers do, and the process is about to end.
    pub workspace: ManuallyDrop<Workspace>,
    progress: Progress,
    pub format: Format,
    /// The folder that the JSON's paths are relative to.
    pub base: PathBuf,
}

impl Run {
    pub fn open(path: &Path, common: &Common, options: Options) -> Result<Self, Failure> {
        let progress = Progress::start(common.quiet);
        let path = paths::resolve(path);
        let workspace = Workspace::open(&path, options, Cancel::default(), progress.reporter())?;
        let run =
            Self { workspace: ManuallyDrop::new(workspace), progress, format: common.format, base: folder_of(&path) };
        run.notices()?;
        Ok(run)
    }

    pub fn ask<T>(
        &mut self,
        work: &str,
        question: impl FnOnce(&mut Workspace) -> Result<T, Cancelled>,
    ) -> Result<T, Failure> {
        let (answer, notices) = self.ask_quietly(work, question)?;
        show_notices(&notices);
        Ok(answer)
    }

    pub fn ask_quietly<T>(
        &mut self,
        work: &str,
        question: impl FnOnce(&mut Workspace) -> Result<T, Cancelled>,
    ) -> Result<(T, Vec<Notice>), Failure> {
        self.progress.reporter()(work);
        let answer = question(&mut self.workspace)?;
        self.progress.finish();
        Ok((answer, self.notices()?))
    }

    /// The project's notices, which are a failure if one says that it could not be loaded.
    fn notices(&self) -> Result<Vec<Notice>, Failure> {
        let notices = self.workspace.status().notices;
        if notices.iter().any(|notice| notice.severity == Severity::Error) {
            Err(Failure(notices))
        } else {
            Ok(notices)
        }
    }

    pub fn print(
        &self,
        human: impl FnOnce(&Locator<'_>) -> String,
        json: impl FnOnce(&Locator<'_>) -> Value,
    ) -> Result<(), Failure> {
        print(&match self.format {
            Format::Human => human(&self.locator_from_here()),
            Format::Json => format!("{:#}\n", json(&Locator { base: self.base.clone(), ..self.locator_from_here() })),
            _ => return Err(Failure::of_format()),
        })
    }

    /// As [`Self::print`], in the formats that are lists of problems too. A code host shows no standard error, so its
    /// formats have the `notices` as well.
    pub fn print_problems(
        &self,
        problems: &[Problem],
        notices: &[Notice],
        human: impl FnOnce(&Locator<'_>) -> String,
        json: impl FnOnce(&Locator<'_>) -> Value,
    ) -> Result<(), Failure> {
        // Code hosts take paths from the root of the repository.
        let in_repository = || {
            let here = self.locator_from_here();
            Locator { base: git::outermost_root(&self.base).unwrap_or(here.base.clone()), ..here }
        };
        let of_notice = |notice: &Notice| {
            let in_manifest = || Some(Span { path: manifest::nearest(&self.base)?, range: 0..0 });
            let span = notice.span.clone().or_else(in_manifest)?;
            Some(Problem::general(span, notice.severity, "project", report::notice_text(notice)))
        };
        let all = || Vec::from_iter(notices.iter().filter_map(of_notice).chain(problems.iter().cloned()));
        match self.format {
            Format::Human | Format::Json | Format::Html => self.print(human, json),
            Format::Short => print(&report::lines::short(problems, &self.locator_from_here())),
            Format::Github => print(&report::lines::github(&all(), &in_repository())),
            Format::Sarif => print(&format!("{:#}\n", report::sarif::log(&all(), &in_repository()))),
        }
    }

    /// Terminals open paths from the current folder.
    pub fn locator_from_here(&self) -> Locator<'_> {
        Locator { sources: Sources::of(&self.workspace), base: paths::resolve(Path::new(".")) }
    }

    pub fn offset_of(&self, cursor: &Cursor) -> Result<(PathBuf, usize), Failure> {
        let path = paths::resolve(&cursor.file);
        let text = Text::of_file(&self.workspace.text(&path).unwrap_or_default());
        let position = Position::new(cursor.line.get() - 1, cursor.column.get() - 1);
        let offset = text.offset(position, Unit::Char);
        if text.position(offset, Unit::Char).line != position.line {
            return Err(Failure::new(format!("`{}` has no line {}", cursor.file.display(), cursor.line), None));
        }
        Ok((path, offset))
    }
}

/// The answer has been printed by now.
impl Drop for Run {
    fn drop(&mut self) {
        _ = self.workspace.save_interfaces();
    }
}
