//! The `futures` command.

use clap::Args;
use opaque_insight::{FutureQuery, Options};

use super::arguments::{Format, Target};
use super::outcome::{Exit, Failure, print};
use super::run::Run;
use crate::report::{self, futures};

#[derive(Args)]
pub struct FuturesFlags {
    /// Show the tree of awaits of the items whose path ends so, such as `feed::big` or `Db::get`
    #[arg(long, value_name = "PATH")]
    item: Option<String>,
}

pub(super) fn futures(target: &Target, flags: &FuturesFlags) -> Result<Exit, Failure> {
    let options = Options { compare_solvers: false, ..target.common.options() };
    let mut run = Run::open(&target.locate()?, &target.common, options)?;
    let item = flags.item.as_deref();
    let query = FutureQuery { item, with_trees: item.is_some() || run.format == Format::Html };
    let found = run.ask("laying out futures", |workspace| workspace.futures(query))?;
    if let Some(item) = item.filter(|_| found.listed.is_empty()) {
        let help = "give the end of a path, such as `Db::get`; `futures` lists them all";
        return Err(Failure::new(format!("no item `{item}` has a future"), Some(help)));
    }
    let json = |locator: &report::Locator<'_>| futures::json(&found, locator);
    match run.format {
        Format::Html => print(&futures::page(&found, &run.locator_from_here())),
        _ if item.is_some() => run.print(|locator| futures::trees(&found, locator), json),
        _ => run.print(|locator| futures::list(&found, locator), json),
    }?;
    Ok(Exit::NoErrorFound)
}
