//! The warnings of hangs that compile, and the settings that add to them or allow them.

mod story;

use opaque_project::clippy;
use opaque_solver::{DefId, Ty};
use opaque_typeck::{Blocks, Hang, Mode, OwnTypes, TypeRole};

use crate::analysis::Analysis;
use crate::{Problem, Remark, Severity, spans};

pub const BLOCKING_GUARD: &str = "blocking-guard";
const SELF_DEADLOCK: &str = "self-deadlock";
const FUTURELOCK: &str = "futurelock";
const NEVER_AWAITED: &str = "never-awaited";

pub fn in_item(cx: &Analysis<'_>, item: DefId) -> Vec<(Problem, Hang)> {
    let engine = cx.engine(item);
    let hangs = if cx.is_local(item) && engine.summary(item).has_mir {
        engine.hangs(item, &own_types(cx, item))
    } else {
        Vec::new()
    };
    let warning = |hang: Hang| {
        let code = match hang {
            Hang::BlockingGuard { .. } => BLOCKING_GUARD,
            Hang::SelfDeadlock { .. } => SELF_DEADLOCK,
            Hang::Futurelock { .. } => FUTURELOCK,
            Hang::NeverAwaited { .. } => NEVER_AWAITED,
        };
        let story::Story { span, message, label, mut notes } = story::of(cx, &hang)?;
        notes.extend(listed_reason(cx, item, &hang).map(|reason| Remark::new(reason, None)));
        Some((Problem { label, notes, ..Problem::general(span, Severity::Warning, code, message) }, hang))
    };
    hangs.into_iter().filter(|hang| !is_meant(cx, hang)).filter_map(warning).collect()
}

/// What a hover says of a value that may own a guard.
pub(crate) fn guard_remark(cx: &Analysis<'_>, ty: Ty, within: DefId) -> Option<String> {
    let remark = match cx.engine(within).guard_in(ty, within, &own_types(cx, within))? {
        Blocks::Thread => "a guard that blocks other threads",
        Blocks::Borrow => "a borrow of a `RefCell`",
        Blocks::Task => "the guard of an async lock",
        Blocks::Listed => "a type that Clippy's settings forbid here",
    };
    Some(remark.to_owned())
}

fn own_types(cx: &Analysis<'_>, item: DefId) -> OwnTypes {
    let krate = cx.program.item(item).krate;
    let resolve = || {
        let (listed, guard) = (&cx.options.lock_types, |blocks| TypeRole::Guard(blocks, Mode::Exclusive));
        let of_clippy = Vec::from_iter(invalid_types(cx, item).into_iter().map(|it| it.0));
        let roles = [
            (&listed.locks, TypeRole::Lock),
            (&listed.blocking_guards, guard(Blocks::Thread)),
            (&listed.async_guards, guard(Blocks::Task)),
            (&of_clippy, guard(Blocks::Listed)),
        ];
        let paths = roles.into_iter().flat_map(|(paths, role)| paths.iter().map(move |path| (path, role)));
        paths.filter_map(|(path, role)| Some((cx.source.type_at_path(krate, path)?, role))).collect()
    };
    cx.own_types.borrow_mut().entry(krate).or_insert_with(resolve).clone()
}

fn invalid_types(cx: &Analysis<'_>, item: DefId) -> Vec<(String, Option<String>)> {
    let root = cx.source.crate_info(cx.program.item(item).krate).root_file;
    root.map(|root| clippy::invalid_across_await(&root)).unwrap_or_default()
}

fn listed_reason(cx: &Analysis<'_>, item: DefId, hang: &Hang) -> Option<String> {
    let Hang::BlockingGuard { holder, blocks: Blocks::Listed, .. } = hang else { return None };
    let is_it = |path: &str| cx.source.type_at_path(cx.program.item(item).krate, path) == holder.held.def();
    invalid_types(cx, item).into_iter().find(|it| is_it(&it.0))?.1
}

/// A guard whose lint of Clippy's is allowed, or a future that a macro drops for reasons of its own.
fn is_meant(cx: &Analysis<'_>, hang: &Hang) -> bool {
    match *hang {
        Hang::BlockingGuard { holder, blocks, .. } => {
            let lint = match blocks {
                Blocks::Borrow => "await_holding_refcell_ref",
                Blocks::Listed => "await_holding_invalid_type",
                Blocks::Thread | Blocks::Task => "await_holding_lock",
            };
            let in_manifest = || cx.span(holder.site).is_some_and(|span| clippy::manifest_allows(&span.path, &[lint]));
            cx.source.clippy_allows(holder.site, &[lint]).unwrap_or_else(in_manifest)
        }
        Hang::NeverAwaited { site, .. } => spans::is_generated(cx, site) && cx.source.locate_in_rules(site).is_none(),
        Hang::SelfDeadlock { .. } | Hang::Futurelock { .. } => false,
    }
}
