//! Measures opaque-lsp beside rust-analyzer and `cargo check`.

mod checking;
mod editing;
mod scaling;
mod site;
mod spreading;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use opaque_fixtures::Rules;

use self::editing::Sessions;
use self::site::Site;
use crate::product::Product;
use crate::published::Crate;
use crate::rustc::Rustc;
use crate::table::{print_head, print_row};

/// Time opaque-lsp, rust-analyzer and `cargo check` on published crates, and print Markdown tables (Linux only)
///
/// Both servers open the same file and get the same edits to a function that returns an opaque. opaque-lsp is asked
/// for the hidden type, and rust-analyzer for the type of what was edited. Each has first run once unmeasured, so build
/// scripts and procedural macros are built. Memory and CPU are those of the server's own process. If the toolchain has
/// no rust-src, set RUST_SRC_PATH.
#[derive(clap::Args)]
pub struct Task {
    /// A listed crate's name, or any NAME@VERSION
    #[arg(long = "crate", value_name = "CRATE", value_parser = Crate::named)]
    #[arg(default_values = ["nom", "guppy", "bevy_ecs", "jj-lib"])]
    crates: Vec<Crate>,
    /// A workspace to measure a copy of, after the crates
    #[arg(long, value_name = "PATH")]
    workspace: Option<PathBuf>,
    /// The rust-analyzer to compare with
    #[arg(long, value_name = "PATH", default_value = "rust-analyzer")]
    rust_analyzer: PathBuf,
    /// How many edits to the body each server gets. The signature gets a tenth as many
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(10..))]
    edits: u32,
    /// How many starts or checks a median is taken over
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    starts: u32,
    /// Run only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    OpaqueLsp,
    RustAnalyzer,
    Checking,
    Spreading,
    Scaling,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Measure {
    Start,
    FirstStart,
    Reopening,
    BodyEdit,
    BodyEditUnderMacro,
    SignatureEdit,
    AsyncHover,
    AwaitHover,
    PeakMemory,
    IdleMemory,
    MemoryGrowth,
    IdleCpu,
    Check,
    CheckOnTwoCores,
}

const ROWS: [(Measure, &str); 13] = [
    (Measure::Start, "start to first answer, dependencies seen before (ms)"),
    (Measure::FirstStart, "the same, on first sight of them (ms)"),
    (Measure::Reopening, "the same, with nothing changed (ms)"),
    (Measure::BodyEdit, "body edit to hover (ms)"),
    (Measure::BodyEditUnderMacro, "the same, under `#[instrument]` (ms)"),
    (Measure::SignatureEdit, "signature edit to hover (ms)"),
    (Measure::AwaitHover, "body edit to hover on an `.await`, beside ours on its `async` (ms)"),
    (Measure::PeakMemory, "peak memory (MiB)"),
    (Measure::IdleMemory, "memory when idle, after the first sweep (MiB)"),
    (Measure::MemoryGrowth, "growth over the last nine tenths of the body edits (MiB)"),
    (Measure::IdleCpu, "CPU when idle (% of a core)"),
    (Measure::Check, "`check`, beside `cargo check` of the members (ms)"),
    (Measure::CheckOnTwoCores, "`check` on two cores, beside one (ms)"),
];

type Figures = BTreeMap<Measure, f64>;

/// Our figures on one project, and those that they are compared with.
struct Column {
    name: String,
    ours: Figures,
    theirs: Figures,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let product = Product::find()?;
        if [Part::OpaqueLsp, Part::RustAnalyzer, Part::Checking].into_iter().any(|part| self.includes(part)) {
            let rustc = Rustc::for_rules(Rules::Current)?;
            let of_crates = self.crates.iter().map(|krate| Site::in_crate(krate, &rustc));
            let sites = of_crates.chain(self.workspace.iter().map(|folder| Site::in_workspace(folder, &product)));
            print_table(&sites.map(|site| self.measure(&site?, &product)).collect::<Result<Vec<_>>>()?);
        }
        if self.includes(Part::Spreading) {
            spreading::run(&product)?;
        }
        if self.includes(Part::Scaling) {
            scaling::run(&product, self.starts)?;
        }
        Ok(())
    }

    fn includes(&self, part: Part) -> bool {
        self.only.is_empty() || self.only.contains(&part)
    }

    fn measure(&self, site: &Site, product: &Product) -> Result<Column> {
        eprintln!("== {}, at {site}", site.name);
        let mut column = Column { name: site.name.clone(), ours: Figures::new(), theirs: Figures::new() };
        let sessions = Sessions { site, starts: self.starts, edits: self.edits };
        if self.includes(Part::OpaqueLsp) {
            column.ours = sessions.of_opaque_lsp(&product.path)?;
        }
        if self.includes(Part::RustAnalyzer) {
            column.theirs = sessions.of_rust_analyzer(&self.rust_analyzer)?;
        }
        column.theirs.extend(column.ours.get(&Measure::AsyncHover).map(|&time| (Measure::AwaitHover, time)));
        if self.includes(Part::Checking) {
            checking::measure(site, product, self.starts, &mut column)?;
        }
        Ok(column)
    }
}

fn print_table(columns: &[Column]) {
    print_head(&Vec::from_iter([""].into_iter().chain(columns.iter().map(|column| column.name.as_str()))));
    for (measure, name) in ROWS {
        let number = |value: &f64| format!("{value:.*}", usize::from(value.abs() < 100.0));
        let cell = |column: &Column| match (column.ours.get(&measure), column.theirs.get(&measure)) {
            (Some(ours), Some(theirs)) if !matches!(measure, Measure::MemoryGrowth | Measure::IdleCpu) => {
                format!("{} / {} = **{:.2}**", number(ours), number(theirs), ours / theirs)
            }
            (ours, theirs) => Vec::from_iter(ours.into_iter().chain(theirs).map(number)).join(" / "),
        };
        print_row(&Vec::from_iter([name.to_owned()].into_iter().chain(columns.iter().map(cell))));
    }
    println!();
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let start = Instant::now();
    work().map(|_| start.elapsed())
}

/// In milliseconds.
fn median_time(runs: impl Iterator<Item = u32>, run: impl FnMut(u32) -> Result<Duration>) -> Result<f64> {
    let mut times = runs.map(run).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64() * 1000.0)
}
