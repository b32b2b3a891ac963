//! For a hang: a guard ends before the await, a sender is dropped before its channel is drained, or a future is awaited.
//!
//! The program compiles as it is, and each of these is there to change what it does. So none is ever preferred.

use opaque_solver::Site;
use opaque_typeck::body::Expr;
use opaque_typeck::{Hang, Holder};
use ra_ap_syntax::ast::edit::IndentLevel;

use crate::candidate::{Alternatives, Candidate, each};
use crate::context::Context;
use crate::syntax::{Edits, make};

pub(crate) fn for_hang(cx: &Context<'_, '_>, hang: &Hang) -> Vec<Alternatives> {
    let endings = |holder: Holder, suspension| {
        let endings = super::endings(cx, holder.site, suspension, &[]).into_iter();
        vec![endings.map(|it| it.guessed_if(true, "the lock may be meant to last over the await")).collect()]
    };
    match *hang {
        Hang::BlockingGuard { holder, await_site, .. } => endings(holder, await_site),
        Hang::SelfDeadlock { holder, ref waits, is_channel: false, aliased_at: None } => endings(holder, waits[0]),
        Hang::SelfDeadlock { holder, ref waits, is_channel: true, aliased_at: None } => {
            each(drop_sender(cx, holder, waits[0]))
        }
        Hang::NeverAwaited { site, .. } => each(add_await(cx, site)),
        Hang::SelfDeadlock { .. } | Hang::Futurelock { .. } => Vec::new(),
    }
}

fn drop_sender(cx: &Context<'_, '_>, sender: Holder, wait: Site) -> Option<Candidate> {
    let (body, name) = (cx.body(wait.owner)?, sender.name.filter(|_| sender.ty == sender.held)?);
    let at = body.expr_at(wait)?;
    let inside = body.ancestors(at).take_while(|&it| Some(it) != body.enclosing_closure(at));
    let draining = inside.into_iter().find(|&it| matches!(body.body[it], Expr::Loop(_))).unwrap_or(at);
    let (statement, mut edits) = (body.statement_around(draining)?, Edits::default());
    let drop = make::element(&make::statement(&format!("drop({name});"), &[])?);
    edits.insert_before(&statement, [drop, make::space(&format!("\n{}", IndentLevel::from_node(&statement)))]);
    Some(cx.candidate(format!("drop `{name}` first"), edits)?.guessed_if(true, "the channel may be meant to stay open"))
}

fn add_await(cx: &Context<'_, '_>, future: Site) -> Option<Candidate> {
    let (body, mut edits) = (cx.body(future.owner)?, Edits::default());
    edits.wrap(&body.expr(body.expr_at(future)?)?, "$0.await");
    Some(cx.candidate("add `.await`", edits)?.guessed_if(true, "it runs code that does not run now"))
}
