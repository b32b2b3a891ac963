//! The command line. Answers go to standard output; progress and trouble with the project go to standard error.

mod api;
mod arguments;
mod check;
mod fix;
mod human;
mod progress;
mod reveal;

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use opaque_insight::{Cancel, Cancelled, Health, Notice, OpenError, Options, Problem, Scope, Severity, Workspace};
use serde_json::{Value, json};
use tower_lsp::lsp_types::Position;

pub use self::arguments::Arguments;
use self::arguments::{Command, Common, Cursor, Format, Target};
use self::progress::Progress;
use crate::report::proofs::{self, Layout};
use crate::report::{self, Locator};
use crate::text::{Sources, Text, Unit};
use crate::{paths, process};

#[derive(Clone, Copy)]
pub enum Exit {
    NoErrorFound = 0,
    ErrorsFound = 1,
    CouldNotRun = 2,
}

impl Exit {
    fn errors_if(errors_found: bool) -> Self {
        if errors_found { Self::ErrorsFound } else { Self::NoErrorFound }
    }
}

pub fn run(command: Command) -> Exit {
    let outcome = process::spawn_analysis(move || match command {
        Command::Reveal { target, flags } => reveal::reveal(&target, &flags),
        Command::Api { target, flags } => api::api(&target, &flags),
        Command::Check { target, flags } => check::check(&target, &flags),
        Command::Explain { cursor, full, common } => explain(&cursor, full, &common),
        Command::Verify { target } => verify(&target),
        Command::Doctor { target } => doctor(&target),
    });
    let Failure(notices) = match outcome.map(|thread| thread.join()) {
        Ok(Ok(Ok(exit))) => return exit,
        Ok(Ok(Err(failure))) => failure,
        Ok(Err(_)) => Failure::of_panic(),
        Err(error) => Failure::new(format!("cannot start the analysis: {error}"), None),
    };
    show_notices(&notices);
    Exit::CouldNotRun
}

fn explain(cursor: &Cursor, unfold_noise: bool, common: &Common) -> Result<Exit, Failure> {
    // The error that a line is guilty of may stand in any member.
    let (file, options) = (paths::resolve(&cursor.file), common.options());
    let root = Workspace::root_of(&file).filter(|_| file.is_file());
    let options = Options { whole_workspace: options.whole_workspace || options.packages.is_empty(), ..options };
    let mut run = Run::open(root.as_ref().unwrap_or(&file), common, options)?;
    run.base = folder_of(&file);
    let (path, offset) = run.offset_of(cursor)?;
    let explain = |workspace: &mut Workspace| {
        workspace.find_includers(&path)?;
        let suspects = workspace.files()?;
        workspace.explain(&path, offset, &suspects)
    };
    let Some(explanation) = run.ask("solving", explain)? else {
        let mend = "point at an `impl Trait`, at a problem that `check` reports, or into a function that has either";
        return Err(Failure::new(format!("there is nothing to explain at {cursor}"), Some(mend)));
    };
    let width = console::Term::stdout().size_checked().map_or(Layout::FOR_FILE.width, |(_, columns)| columns.into());
    let layout = Layout { width, unfold_noise, is_colored: console::colors_enabled() };
    run.print(
        |locator| proofs::render(&explanation, locator, layout),
        |locator| report::json::explanation(&explanation, &|span| json!(locator.of(span))),
    )?;
    let active = run.workspace.status().solver;
    Ok(Exit::errors_if(explanation.proofs.iter().any(|proof| proof.solver == active && proof.is_rejected)))
}

fn verify(target: &Target) -> Result<Exit, Failure> {
    let mut run = Run::open(&target.locate()?, &target.common, target.common.options())?;
    let answers = run.ask("asking rustc", |workspace| workspace.verify(Scope::Target))??;
    run.print(
        |locator| human::verification(&answers, locator),
        |locator| report::json::verification(&answers, locator),
    )?;
    Ok(Exit::errors_if(report::is_contradicted(&answers)))
}

fn doctor(target: &Target) -> Result<Exit, Failure> {
    let folder = folder_of(&paths::resolve(target.given().unwrap_or(Path::new("."))));
    let checkups = opaque_insight::doctor(&folder, &target.common.options());
    print(&match target.common.format {
        Format::Human => human::checkups(&checkups),
        Format::Json => format!("{:#}\n", report::json::checkups(&checkups)),
        _ => return Err(Failure::of_format()),
    })?;
    Ok(Exit::errors_if(checkups.iter().any(|checkup| checkup.health == Health::Error)))
}

/// A loaded workspace, and how to show its answers.
struct Run {
    /// Freeing it takes longer than most answers do, and the process is about to end.
    workspace: ManuallyDrop<Workspace>,
    progress: Progress,
    format: Format,
    /// The folder that the JSON's paths are relative to.
    base: PathBuf,
}

impl Run {
    fn open(path: &Path, common: &Common, options: Options) -> Result<Self, Failure> {
        let progress = Progress::start(common.quiet);
        let path = paths::resolve(path);
        let workspace = Workspace::open(&path, options, Cancel::default(), progress.reporter())?;
        let run =
            Self { workspace: ManuallyDrop::new(workspace), progress, format: common.format, base: folder_of(&path) };
        run.notices()?;
        Ok(run)
    }

    fn ask<T>(
        &mut self,
        work: &str,
        question: impl FnOnce(&mut Workspace) -> Result<T, Cancelled>,
    ) -> Result<T, Failure> {
        let (answer, notices) = self.ask_quietly(work, question)?;
        show_notices(&notices);
        Ok(answer)
    }

    fn ask_quietly<T>(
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

    fn print(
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

    /// As [`Self::print`], in the formats that are lists of problems too.
    fn print_problems(
        &self,
        problems: &[Problem],
        human: impl FnOnce(&Locator<'_>) -> String,
        json: impl FnOnce(&Locator<'_>) -> Value,
    ) -> Result<(), Failure> {
        // Code hosts take paths from the root of the repository.
        let in_repository = || {
            let root = self.base.ancestors().find(|folder| folder.join(".git").exists());
            let here = self.locator_from_here();
            Locator { base: root.map_or(here.base.clone(), Path::to_owned), ..here }
        };
        match self.format {
            Format::Human | Format::Json => self.print(human, json),
            Format::Short => print(&report::lines::short(problems, &self.locator_from_here())),
            Format::Github => print(&report::lines::github(problems, &in_repository())),
            Format::Sarif => print(&format!("{:#}\n", report::sarif::log(problems, &in_repository()))),
        }
    }

    /// Terminals open paths from the current folder.
    fn locator_from_here(&self) -> Locator<'_> {
        Locator { sources: Sources::of(&self.workspace), base: paths::resolve(Path::new(".")) }
    }

    fn offset_of(&self, cursor: &Cursor) -> Result<(PathBuf, usize), Failure> {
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

impl Target {
    fn given(&self) -> Option<&Path> {
        self.path.as_deref().or(self.manifest_path.as_deref())
    }

    /// The path to open. With none given it is the package around the current folder, as for Cargo.
    fn locate(&self) -> Result<PathBuf, Failure> {
        let is_package = |folder: &&Path| folder.join("Cargo.toml").is_file();
        let (found, place) = match self.given() {
            Some(path) if !path.is_dir() => return Ok(path.to_owned()),
            Some(folder) => (Some(folder).filter(is_package).map(Path::to_owned), format!("`{}`", folder.display())),
            None => {
                let found = paths::resolve(Path::new(".")).ancestors().find(is_package).map(Path::to_owned);
                (found, "this folder or above it".to_owned())
            }
        };
        let mend = "name a Rust file, or the folder of a package or a workspace";
        found.ok_or_else(|| Failure::new(format!("there is no `Cargo.toml` in {place}"), Some(mend)))
    }
}

/// Why a command could not run.
struct Failure(Vec<Notice>);

impl Failure {
    fn of_panic() -> Self {
        Failure::new("opaque-lsp panicked".into(), Some("please report this, with the message above"))
    }

    fn of_format() -> Self {
        Failure::new("this command does not have that format".into(), Some("use `--format human` or `--format json`"))
    }

    fn new(message: String, mend: Option<&str>) -> Self {
        Notice { severity: Severity::Error, message, mend: mend.map(str::to_owned), span: None }.into()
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

fn folder_of(path: &Path) -> PathBuf {
    path.parent().filter(|_| !path.is_dir()).unwrap_or(path).to_owned()
}

fn show_notices(notices: &[Notice]) {
    for notice in notices {
        // There is nowhere left to say that standard error is closed.
        let _ = writeln!(io::stderr(), "{}\n", human::notice(notice));
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
fn print(output: &str) -> Result<(), Failure> {
    match io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write the output: {error}"), None))
        }
        _ => Ok(()),
    }
}
