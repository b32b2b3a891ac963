//! `async move { client.get() }` becomes `{ let client = client.clone(); async move { client.get() } }`, so that the code
//! around it keeps its own. A future that may not borrow `self` gets clones of the fields in the same way.

use opaque_insight::prose::join;
use opaque_solver::{Lang, Site};
use opaque_typeck::CaptureMode;
use opaque_typeck::body::Expr;

use crate::candidate::{Alternatives, Candidate};
use crate::context::Body;
use crate::library;
use crate::proof::Intent;
use crate::syntax::{Edits, make};

/// `place` is the capture, as it is written.
pub(super) fn clone_before(body: &Body<'_, '_>, closure: Site, place: Option<&str>) -> Option<Candidate> {
    let mut captures = body.checked.captures.get(&closure.node)?.iter();
    let capture = captures.find(|it| it.mode == CaptureMode::ByValue && Some(it.name.as_str()) == place)?;
    let local = body.within(body.expr_at(capture.site)?).find_map(|id| body.local_at(id))?;
    let (ty, name) = (body.local_ty(local)?, body.written_name(local).filter(|it| it != "self")?);
    let mut edits = Edits::default();
    let written = body.expr(body.expr_at(closure)?).filter(|_| body.implements(ty, Lang::Clone))?;
    edits.wrap(&written, format!("{{ let {name} = {name}.clone(); $0 }}"));
    let candidate = body.cx.candidate(format!("give it a clone of `{name}`"), edits)?.with_intent(Intent::Moves);
    Some(candidate.guessed_if(!library::is_shared_pointer(body.cx, ty), format!("it would work on a copy of `{name}`")))
}

pub(super) fn clone_fields_of_self(body: &Body<'_, '_>, block: Site) -> Alternatives {
    ["", "mut "].into_iter().filter_map(|mutable| cloned_fields(body, block, mutable)).collect()
}

fn cloned_fields(body: &Body<'_, '_>, block: Site, mutable: &str) -> Option<Candidate> {
    let block = body.expr_at(block).filter(|&id| matches!(body.body[id], Expr::Async { is_move: true, .. }))?;
    let (mut edits, mut fields, mut clones) = (Edits::default(), Vec::new(), String::new());
    for id in body.within(block).filter(|&id| body.local_at(id).is_some_and(|local| body.name(local) == "self")) {
        let access = body.parent(id).filter(|&it| body.ty(it).is_some_and(|ty| body.implements(ty, Lang::Clone)))?;
        let Expr::Field { name, .. } = body.body[access] else { return None };
        let local = body.fresh_name(name.as_str());
        edits.replace(&body.expr(access)?, &make::expr(&local, &[])?);
        if !fields.contains(&name) {
            fields.push(name);
            clones += &format!("let {mutable}{local} = self.{name}.clone(); ");
        }
    }
    edits.wrap(&body.expr(block).filter(|_| !fields.is_empty())?, format!("{{ {clones}$0 }}"));
    let fields = join(fields.iter().map(|name| format!("`self.{name}`")));
    let candidate = body.cx.candidate(format!("give the future a clone of {fields}"), edits)?;
    Some(candidate.guessed_if(true, "it would work on a copy, made before it starts"))
}
