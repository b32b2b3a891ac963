//! A body's expressions in order, without its types, and without the calls that only box a value or name its type.

use std::mem::{Discriminant, discriminant};

use opaque_insight::body_view::{BodyView, children};
use opaque_insight::print;
use opaque_typeck::body::{Expr, ExprId, Path};

use crate::library;

#[derive(PartialEq, Eq)]
pub(super) struct Step {
    kind: Discriminant<Expr>,
    detail: String,
    operands: usize,
}

pub(super) fn of(view: &BodyView<'_, '_>) -> Vec<Step> {
    let (mut steps, mut pending) = (Vec::new(), vec![view.body.root]);
    while let Some(id) = pending.pop() {
        if let Some(inner) = wrapped(view, id) {
            pending.push(inner);
            continue;
        }
        let (expr, operands) = (&view.body[id], children(&view.body[id]));
        steps.push(Step { kind: discriminant(expr), detail: detail(view, expr), operands: operands.len() });
        pending.extend(operands.into_iter().rev());
    }
    steps
}

pub(super) fn without_awaits(steps: &[Step]) -> impl Iterator<Item = &Step> {
    steps.iter().filter(|step| step.kind != discriminant(&Expr::Await(ExprId::default())))
}

fn detail(view: &BodyView<'_, '_>, expr: &Expr) -> String {
    match expr {
        Expr::Local(local) => local.0.to_string(),
        Expr::Path(Path::Item { def, .. }) => print::item_path(view.cx, *def),
        Expr::Path(Path::Member { name, .. }) | Expr::MethodCall { method: name, .. } => name.name.to_string(),
        Expr::Closure(closure) => format!("{} {}", closure.is_move, closure.is_async),
        Expr::Async { is_move, .. } => is_move.to_string(),
        _ => String::new(),
    }
}

fn wrapped(view: &BodyView<'_, '_>, id: ExprId) -> Option<ExprId> {
    let inner = match &view.body[id] {
        &Expr::Cast { value, .. } => return wrapped(view, value),
        Expr::Call { args, .. } if args.len() == 1 => args[0],
        _ => return None,
    };
    let is_wrapper = view.callee(id).is_some_and(|def| library::is_wrapper(view.cx, def));
    // A wrapper moves from a place that might only have been borrowed.
    let is_place =
        matches!(view.body[inner], Expr::Local(_) | Expr::Field { .. } | Expr::Deref(_) | Expr::Index { .. });
    let may_be_borrowed = view.parent(id).is_some_and(|parent| match view.body[parent] {
        Expr::MethodCall { receiver: base, .. } | Expr::Match { scrutinee: base, .. } => base == id,
        ref other => matches!(other, Expr::Borrow { .. } | Expr::Field { .. } | Expr::Index { .. } | Expr::Let { .. }),
    });
    (is_wrapper && !(is_place && may_be_borrowed)).then_some(inner)
}
