//! Making a future smaller: `big().await` becomes `Box::pin(big()).await`, or a value's life ends before the await.

use opaque_insight::size::budget::LargeFuture;
use opaque_solver::Site;
use opaque_typeck::SavedValue;
use opaque_typeck::body::Expr;

use crate::candidate::{Alternatives, Candidate};
use crate::context::Context;
use crate::syntax::Edits;

/// How many of the largest values a fix is looked for.
const VALUES: usize = 3;

pub(crate) fn shrinkings(cx: &Context<'_, '_>, &LargeFuture { site, ty }: &LargeFuture) -> Vec<Alternatives> {
    let engine = cx.engine(site.owner);
    let Some(largest) = engine.largest_await(ty, site.owner) else { return Vec::new() };
    let of_value = |value: &SavedValue| {
        let (at, bytes) = (largest.site?, engine.size_without(ty, site.owner, value)?);
        let candidates = if value.is_awaited {
            Vec::from_iter(box_awaited(cx, at))
        } else {
            super::endings(cx, value.site, at, &[])
        };
        let with_size = |candidate: Candidate| {
            let title = format!("{}, which leaves about {bytes} bytes", candidate.title);
            Candidate { title, ..candidate }.guessed_if(!cx.options.denies_large_futures, "the size may not matter")
        };
        Some(candidates.into_iter().map(with_size).collect())
    };
    largest.values.iter().take(VALUES).filter_map(of_value).collect()
}

fn box_awaited(cx: &Context<'_, '_>, at: Site) -> Option<Candidate> {
    let body = cx.body(at.owner)?;
    let Expr::Await(future) = body.body[body.expr_at(at)?] else { return None };
    let mut edits = Edits::default();
    edits.wrap(&body.expr(future)?, format!("{}::pin($0)", cx.box_path(at.owner)?));
    cx.candidate("box the awaited future with `Box::pin`", edits)
}
