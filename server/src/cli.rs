//! The command line. Answers go to standard output; progress and trouble with the project go to standard error.

mod api;
mod arguments;
mod check;
mod fix;
mod futures;
mod human;
mod levels;
mod outcome;
mod progress;
mod reveal;
mod run;

use std::path::Path;

use clap::{Parser, Subcommand};
use opaque_insight::{Health, Options, Scope, Workspace, lints};
use serde_json::json;

use self::api::ApiFlags;
use self::arguments::{Common, Cursor, Format, Target};
use self::check::CheckFlags;
use self::futures::FuturesFlags;
use self::outcome::{Exit, Failure, print, show_notices};
use self::reveal::RevealFlags;
use self::run::Run;
use crate::paths::{self, folder_of};
use crate::report::codes::Page;
use crate::report::proofs::{self, Layout};
use crate::{process, report};

/// Shows what is behind `impl Trait` and inside futures. With no command, runs the language server.
#[derive(Parser)]
#[command(name = "opaque-lsp", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 no error found, 1 errors found, 2 could not run.")]
pub struct Arguments {
    /// Run the language server on standard input and output (the default)
    #[arg(long)]
    stdio: bool,
    /// Print the page on a code, such as `futurelock` or `E0700`, or list the codes
    #[arg(long, value_name = "CODE", num_args = 0..=1)]
    pub explain: Option<Option<String>>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// List every opaque type, with its hidden type
    ///
    /// PATH may also be FILE:LINE:COL, for what a hover there says.
    Reveal {
        #[command(flatten)]
        flags: RevealFlags,
        #[command(flatten)]
        target: Target,
    },
    /// Report hangs, and the errors that involve opaque types or futures, under both solvers
    Check {
        #[command(flatten)]
        flags: CheckFlags,
        #[command(flatten)]
        target: Target,
    },
    /// List every future, largest first, or show what one holds at each await
    Futures {
        #[command(flatten)]
        flags: FuturesFlags,
        #[command(flatten)]
        target: Target,
    },
    /// Print what callers can rely on of the public opaque types, or compare it with an earlier state
    Api {
        #[command(flatten)]
        flags: ApiFlags,
        #[command(flatten)]
        target: Target,
    },
    /// Show how each solver got to its answer
    Explain {
        /// An opaque type, a problem, or any place in the function that has one
        #[arg(value_name = "FILE:LINE:COL")]
        cursor: Cursor,
        /// Show routine steps too
        #[arg(long)]
        full: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Show our answers beside those of the project's rustc
    Verify {
        #[command(flatten)]
        target: Target,
    },
    /// Examine the toolchain, std's sources and the proc-macro server, and say how to fix each
    Doctor {
        #[command(flatten)]
        target: Target,
    },
}

pub fn run(command: Command) -> Exit {
    let outcome = process::spawn_analysis(move || match command {
        Command::Reveal { target, flags } => reveal::reveal(&target, &flags),
        Command::Futures { target, flags } => futures::futures(&target, &flags),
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

pub fn explain_code(code: Option<&str>) -> Exit {
    let printed = match code.map(|code| (code, Page::of(code))) {
        None => {
            print(&String::from_iter(Page::all().map(|page| format!("{}\n    {}\n", page.heading, page.summary()))))
        }
        Some((_, Some(page))) => print(&format!("# {}\n\n{}\n", page.heading, page.text)),
        Some((code, None)) if report::codes::of_rustc(code).is_some() => Err(Failure::new(
            format!("opaque-lsp leaves {code} to rustc"),
            Some(&format!("run `rustc --explain {code}`")),
        )),
        Some((code, None)) => Err(Failure::new(lints::unknown(code), None)),
    };
    printed.map_err(|Failure(notices)| show_notices(&notices)).map_or(Exit::CouldNotRun, |()| Exit::NoErrorFound)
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
        let help = "point at an `impl Trait`, at a problem that `check` reports, or into a function that has either";
        return Err(Failure::new(format!("there is nothing to explain at {cursor}"), Some(help)));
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
