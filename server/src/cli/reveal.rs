//! The `reveal` command.

use std::cmp::Reverse;

use clap::{Args, ValueEnum};
use opaque_insight::{Holds, Opaque, Options, Scope, Size};

use super::arguments::{Cursor, Format, Target};
use super::human;
use super::outcome::{Exit, Failure, print};
use super::run::Run;
use crate::report;

#[derive(Args)]
pub struct RevealFlags {
    /// Only the items whose path ends so, such as `feed::big` or `Db::get`
    #[arg(long, value_name = "PATH")]
    item: Option<String>,
    /// Only those that are not `Send`
    #[arg(long)]
    not_send: bool,
    /// By place, or the largest first
    #[arg(long, value_enum, default_value_t = Order::Place)]
    sort: Order,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Order {
    Place,
    Size,
}

pub(super) fn reveal(target: &Target, flags: &RevealFlags) -> Result<Exit, Failure> {
    let options = Options { compare_solvers: false, ..target.common.options() };
    let cursor =
        target.path.as_ref().filter(|path| !path.exists()).and_then(|path| path.to_str()?.parse::<Cursor>().ok());
    let path = cursor.as_ref().map_or_else(|| target.locate(), |cursor| Ok(cursor.file.clone()))?;
    let mut run = Run::open(&path, &target.common, options)?;
    let work = "inferring hidden types";
    let mut opaques = match (&cursor, &flags.item) {
        (Some(cursor), _) => return at_cursor(run, cursor),
        (None, Some(item)) => run.ask(work, |workspace| workspace.reveal_items(item))?,
        (None, None) => run.ask(work, |workspace| workspace.reveal(Scope::Target))?,
    };
    if let Some(item) = flags.item.as_ref().filter(|_| opaques.is_empty()) {
        let help = "give the end of a path, such as `Db::get`; `reveal --format short` lists them all";
        return Err(Failure::new(format!("no item `{item}` has an opaque type"), Some(help)));
    }
    opaques.retain(|opaque| !flags.not_send || is_not_send(opaque));
    if flags.sort == Order::Size {
        opaques.sort_by_key(|opaque| Reverse(opaque.size.as_ref().and_then(Size::bytes)));
    }
    match run.format {
        Format::Short => print(&report::lines::opaques(&opaques, &run.locator_from_here())),
        _ => run.print(|locator| human::opaques(&opaques, locator), |locator| report::json::opaques(&opaques, locator)),
    }?;
    Ok(Exit::NoErrorFound)
}

fn at_cursor(mut run: Run, cursor: &Cursor) -> Result<Exit, Failure> {
    let (path, offset) = run.offset_of(cursor)?;
    let Some(hover) = run.ask("inferring hidden types", |workspace| workspace.hover(&path, offset))? else {
        let help =
            "point at an `impl Trait`, at `async` or `await`, or at a call or variable whose type has an opaque in it";
        return Err(Failure::new(format!("there is no opaque type at {cursor}"), Some(help)));
    };
    match run.format {
        Format::Short => print(&report::lines::opaques(&hover.opaques, &run.locator_from_here())),
        _ => run.print(|locator| human::hover(&hover, locator), |locator| report::json::hover(&hover, locator)),
    }?;
    Ok(Exit::NoErrorFound)
}

fn is_not_send(opaque: &Opaque) -> bool {
    opaque.auto_traits.iter().any(|it| it.name == "Send" && matches!(it.holds, Holds::No(_)))
}
