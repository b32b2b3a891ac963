//! `Send`, `Sync` and `Unpin` as they leak to callers.

use opaque_solver::{DefId, Kind, Lang, Predicate, Ty};
use opaque_typeck::Leak;

use crate::analysis::Analysis;
use crate::leaks::reliance::Reliance;
use crate::print::{self, phrase};
use crate::{AutoTrait, Holds, leaks};

pub(crate) fn of(cx: &Analysis<'_>, ty: Ty, within: DefId, reliance: &Reliance) -> Vec<AutoTrait> {
    let opaque = cx.as_opaque(ty);
    let langs = [Lang::Send, Lang::Sync, Lang::Unpin];
    let leaks = langs.map(|lang| cx.engine(opaque.unwrap_or(within)).leak(ty, within, lang));
    // One path that explains both is told once, by giving both the same words.
    let shared_notes = match &leaks {
        [Leak::No(send), Leak::No(sync), _] => leaks::shared_notes(cx, send, sync),
        _ => None,
    };
    let describe = |(lang, leak): (Lang, Leak)| {
        let def = cx.program.lang_item(lang)?;
        let is_promised = matches!(leak, Leak::Promised);
        let holds = match leak {
            Leak::Promised | Leak::Yes => Holds::Yes,
            Leak::When(bounds) => {
                let mut bounds: Vec<String> = bounds.into_iter().map(|bound| condition(cx, bound)).collect();
                bounds.sort();
                bounds.dedup();
                Holds::When(bounds)
            }
            Leak::No(path) => {
                let shared = shared_notes.clone().filter(|_| lang != Lang::Unpin);
                Holds::No(shared.unwrap_or_else(|| leaks::notes(cx, &path)))
            }
            Leak::Unknown(gap) => Holds::Unknown(gap.reason.to_string()),
        };
        let has_leaked = !is_promised && matches!(holds, Holds::Yes | Holds::When(_));
        let relied_on_at = opaque.filter(|_| has_leaked).map(|it| reliance.on(cx, it, def)).unwrap_or_default();
        Some(AutoTrait { name: cx.name(def), holds, is_promised, relied_on_at })
    };
    langs.into_iter().zip(leaks).filter_map(describe).collect()
}

/// `T: Send`. What a trait's method returns is named in return type notation: `S::sample(..): Send`.
fn condition(cx: &Analysis<'_>, bound: Predicate) -> String {
    let ty = bound.self_ty();
    match (cx.as_opaque(ty), ty.kind()) {
        (Some(opaque), Kind::Projection(_)) => {
            format!("{}::{}(..): {}", phrase(cx, ty.args()[0]), cx.name(cx.owner(opaque)), print::bound(cx, bound))
        }
        _ => print::goal(cx, bound),
    }
}
