//! Development tasks: `cargo xtask --help` lists them.

mod api_guard;
mod auto_traits;
mod behaviour;
mod bench;
mod breaks;
mod client;
mod codes;
mod conformance;
mod dist;
mod editing;
mod edits;
mod fixtures;
mod functions;
mod generated;
mod hangs;
mod loading;
mod mistakes;
mod process;
mod product;
mod published;
mod rustc;
mod sizes;
mod slips;
mod table;
mod usage;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;

/// Development tasks. Those that run opaque-lsp take its path from OPAQUE_LSP, or else use the release build.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    Fixtures(fixtures::Task),
    Generated(generated::Task),
    Conformance(conformance::Task),
    AutoTraits(auto_traits::Task),
    Breaks(breaks::Task),
    ApiGuard(api_guard::Task),
    Sizes(sizes::Task),
    Hangs(hangs::Task),
    Codes(codes::Task),
    Loading(loading::Task),
    Mistakes(mistakes::Task),
    Behaviour(behaviour::Task),
    Editing(editing::Task),
    Bench(bench::Task),
    Dist(dist::Task),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Fixtures(task) => task.run(),
        Task::Generated(task) => task.run(),
        Task::Conformance(task) => task.run(),
        Task::AutoTraits(task) => task.run(),
        Task::Breaks(task) => task.run(),
        Task::ApiGuard(task) => task.run(),
        Task::Sizes(task) => task.run(),
        Task::Hangs(task) => task.run(),
        Task::Codes(task) => task.run(),
        Task::Loading(task) => task.run(),
        Task::Mistakes(task) => task.run(),
        Task::Behaviour(task) => task.run(),
        Task::Editing(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::Dist(task) => task.run(),
    }
}

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the project")
}

fn target_folder() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| project_root().join("target"), PathBuf::from)
}

/// Holds what is slow to fetch or to compute, outside the checkout so that Cargo finds no workspace above it.
fn cache_folder() -> Result<PathBuf> {
    let folder = dirs::cache_dir().context("this user has no cache folder")?.join("opaque-lsp-score");
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}
