//! Making a future smaller: `big().await` becomes `Box::pin(big()).await`, a value's life ends before the await, or
//! `let buf = [0; N]` becomes `let buf = vec![0; N]`.

use opaque_insight::futures::FutureOf;
use opaque_insight::size::budget::least_bytes;
use opaque_solver::{Node, Site};
use opaque_typeck::body::{Expr, PatId};
use opaque_typeck::{Room, SavedValue};
use ra_ap_syntax::{AstNode, ast};

use crate::candidate::{Alternatives, Candidate};
use crate::context::Context;
use crate::syntax::{Edits, make};

/// How many of the largest values a fix is looked for.
const VALUES: usize = 3;

pub(crate) fn shrinkings(cx: &Context<'_, '_>, future: FutureOf) -> Vec<Alternatives> {
    let written = future.as_written(cx);
    let Some(mut largest) = written.contents(cx).ok().and_then(|it| it.largest_await()) else { return Vec::new() };
    let [whole, inner] = [future, written].map(|it| least_bytes(cx, it).unwrap_or(0));
    let with_size = |candidate: Candidate, value: &SavedValue, is_boxed| {
        let Room::Slot(slot) = value.room else { return None };
        let left = cx.engine(written.within).size_without(written.ty, written.within, slot, is_boxed)?;
        let title = format!("{}, which leaves about {} bytes", candidate.title, left + whole.saturating_sub(inner));
        let is_denied =
            opaque_insight::levels::is_denied(cx, opaque_insight::size::budget::LARGE_FUTURE, future.within);
        Some(Candidate { title, ..candidate }.guessed_if(!is_denied, "the size may not matter"))
    };
    let of_value = |value: &SavedValue| {
        let (endings, boxings) = match value.is_awaited {
            true => (Vec::new(), Vec::from_iter(box_awaited(cx, largest.site))),
            false => (super::endings(cx, value.site, largest.site, &[]), on_the_heap(cx, value.site)),
        };
        let endings = endings.into_iter().filter_map(|it| with_size(it, value, false));
        endings.chain(boxings.into_iter().filter_map(|it| with_size(it, value, true))).collect()
    };
    largest.saved.sort_by_key(|value| std::cmp::Reverse(value.least_bytes));
    largest.saved.iter().take(VALUES).filter(|value| value.least_bytes * 10 >= whole).map(of_value).collect()
}

fn box_awaited(cx: &Context<'_, '_>, at: Site) -> Option<Candidate> {
    let body = cx.body(at.owner)?;
    let Expr::Await(future) = body.body[body.expr_at(at)?] else { return None };
    let mut edits = Edits::default();
    edits.wrap(&body.expr(future)?, format!("{}::pin($0)", cx.box_path(at.owner)?));
    cx.candidate("box the awaited future with `Box::pin`", edits)
}

/// A `Vec` is filled where it lies, and a `Box` from a copy on the stack.
fn on_the_heap(cx: &Context<'_, '_>, variable: Site) -> Alternatives {
    let moved = |is_vec: bool| {
        let (body, Node::Pat(pat)) = (cx.body(variable.owner)?, variable.node) else { return None };
        let local = body.bound_by(PatId(pat))?;
        let (value, boxed) = (body.expr(body.initializer(local)?)?, cx.box_path(variable.owner)?);
        let mut edits = Edits::default();
        let declared = ast::LetStmt::cast(value.syntax().parent()?)?.ty();
        let retyped = match (is_vec, &value, &declared) {
            (true, ast::Expr::ArrayExpr(array), None | Some(ast::Type::ArrayType(_))) => {
                edits.replace(&value, &make::expr(&format!("vec!{array}"), &[])?);
                let element = declared.iter().filter_map(|it| ast::ArrayType::cast(it.syntax().clone())?.ty());
                element.map(|element| format!("Vec<{element}>")).next()
            }
            (true, ..) => return None,
            (false, ..) => {
                edits.wrap(&value, format!("{boxed}::new($0)"));
                declared.as_ref().map(|declared| format!("{boxed}<{declared}>"))
            }
        };
        if let Some((declared, retyped)) = declared.zip(retyped) {
            edits.replace(&declared, &make::ty(&retyped, &[])?);
        }
        let title = format!("keep `{}` on the heap, in a `{}`", body.name(local), if is_vec { "Vec" } else { "Box" });
        Some(cx.candidate(title, edits)?.guessed_if(true, "it allocates, and gives the variable another type"))
    };
    [true, false].into_iter().filter_map(moved).collect()
}
