//! `impl Trait` becomes `impl Trait + use<..>`, to capture less or more.

use opaque_insight::captures::narrowing::{self, Keep, Plan};
use opaque_insight::captures::{self, Params};
use opaque_insight::hidden;
use opaque_insight::print::member_name;
use opaque_insight::prose::join;
use opaque_insight::terms::param_index;
use opaque_solver::{DefId, Ty};
use ra_ap_syntax::AstNode;

use super::{bounds, naming};
use crate::candidate::{Alternatives, Candidate};
use crate::context::Context;
use crate::syntax::{Edits, make};

const TO_NARROW: &str = "to capture only what is needed";

/// Ways to make some opaques, and all that they wrap, capture less.
pub(super) fn narrowings(cx: &Context<'_, '_>, opaques: &[DefId]) -> Alternatives {
    let narrowed = |keep| capture(cx, &narrowing::plan(cx, opaques, keep), TO_NARROW);
    [Keep::Used, Keep::Named, Keep::Nothing].into_iter().filter_map(narrowed).collect()
}

/// For a public opaque that has come to capture more than its callers were held to.
pub(crate) fn narrow_for_callers(cx: &Context<'_, '_>, opaque: DefId, keep: Keep) -> Option<Candidate> {
    capture(cx, &narrowing::plan(cx, &[opaque], keep), "to capture no more than before")
}

pub(super) fn capture_also(cx: &Context<'_, '_>, opaque: DefId, lifetime: Ty) -> Option<Candidate> {
    let mut captures = captures::captured(cx, opaque);
    captures.insert(param_index(lifetime)?);
    capture(cx, &Plan::from([(opaque, captures)]), "to capture the lifetime")
}

pub(super) fn narrow(cx: &Context<'_, '_>, opaque: DefId) -> Option<Candidate> {
    let needless = Some(captures::over_captured(cx, opaque)).filter(|needless| !needless.is_empty())?;
    capture(cx, &Plan::from([(opaque, &captures::captured(cx, opaque) - &needless)]), TO_NARROW)
}

pub(super) fn keep(cx: &Context<'_, '_>, opaque: DefId) -> Option<Candidate> {
    let is_at_stake = !captures::added_by_2024(cx, opaque).is_empty() && hidden::known(cx, opaque).is_some();
    let plan = is_at_stake.then(|| Plan::from([(opaque, captures::captured(cx, opaque))]))?;
    capture(cx, &plan, "to capture no more in edition 2024")
}

fn capture(cx: &Context<'_, '_>, plan: &Plan, purpose: &str) -> Option<Candidate> {
    let owner_of = |&opaque: &DefId| narrowing::can_choose_captures(cx, opaque).then(|| cx.owner(opaque));
    let mut owners: Vec<DefId> = plan.keys().map(owner_of).collect::<Option<_>>()?;
    owners.sort_by_cached_key(|&owner| cx.item_span(owner).map(|span| span.order()));
    owners.dedup();
    let (mut edits, mut written, mut is_added) = (Edits::default(), Vec::new(), true);
    for &owner in &owners {
        let own = || plan.iter().filter(|&(&opaque, _)| cx.owner(opaque) == owner);
        let names = naming::name(cx, &mut edits, owner, &Params::from_iter(own().flat_map(|it| it.1).copied()))?;
        for (&opaque, params) in own() {
            let (bound, syntax) = (names.use_bound(params), cx.impl_trait(opaque)?);
            let listed = bounds::of(syntax.syntax()).into_iter().find(|it| it.use_token().is_some());
            is_added &= listed.is_none();
            match listed {
                Some(listed) => edits.replace(&listed, &make::bound(&bound)?),
                None => bounds::add(&mut edits, syntax.syntax(), &bound)?,
            }
            written.push(bound);
        }
    }
    let first = written.first()?;
    let bound = if written.iter().all(|bound| bound == first) { first } else { "use<..>" };
    let names = owners.iter().map(|&owner| format!("`{}`", member_name(cx, owner)));
    let place = if owners.len() > 1 { format!(" on {}", join(names)) } else { String::new() };
    let action = if is_added { format!("add `+ {bound}`") } else { format!("write `{bound}`") };
    cx.candidate(format!("{action}{place} {purpose}"), edits)
}
