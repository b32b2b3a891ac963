//! Lenses, inlay hints, and the jumps from an opaque to other places.

use std::ops::Range;
use std::path::Path;

use opaque_solver::{DefId, OpaqueOrigin};
use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::hidden::{self, Instance};
use crate::items::{is_in_trait, opaques_of_file};
use crate::print::phrase;
use crate::terms::{gap_in, written_parts};
use crate::{DefiningUse, InlayHint, Lens, LensKind, Link, Size, Span, cursor, definers, prose, size, spans};

pub(crate) fn lenses(cx: &Analysis<'_>, path: &Path) -> Vec<Lens> {
    let on_opaque = |(opaque, span): (DefId, Span)| {
        let kind = || LensKind::Opaque { scope: definers::scope(cx, opaque), uses: definers::uses(cx, opaque) };
        Some(Lens { span, kind: cx.guarded(kind)? })
    };
    let on_item = |item: DefId| {
        let aliases = cx.guarded(|| aliases_defined_by(cx, item)).filter(|aliases| !aliases.is_empty())?;
        Some(Lens { span: cx.item_span(item).filter(|span| span.path == path)?, kind: LensKind::Defines(aliases) })
    };
    // Outside a trait, the one defining use of an `async fn` is its body.
    let is_telling =
        |&(opaque, _): &(DefId, Span)| cx.origin(opaque) != OpaqueOrigin::AsyncFn || is_in_trait(cx, opaque);
    let on_opaques = written_opaques(cx, path, 0..usize::MAX).filter(is_telling).filter_map(on_opaque);
    let mut lenses: Vec<_> = on_opaques.chain(cx.source.items_of_file(path).into_iter().filter_map(on_item)).collect();
    lenses.sort_by_key(|lens| lens.span.range.start);
    lenses
}

pub(crate) fn size_lenses(cx: &Analysis<'_>, path: &Path) -> Vec<Lens> {
    let lens = |(opaque, span): (DefId, Span)| {
        let hidden = hidden::known(cx, opaque).filter(|_| cx.origin(opaque) == OpaqueOrigin::AsyncFn)?;
        let Size::Known { bytes, largest_at, .. } = size::of(cx, hidden, cx.owner(opaque)) else {
            return None;
        };
        Some(Lens { span, kind: LensKind::Size { bytes, largest_at } })
    };
    written_opaques(cx, path, 0..usize::MAX).filter_map(|it| cx.guarded(|| lens(it))?).collect()
}

pub(crate) fn inlay_hints(cx: &Analysis<'_>, path: &Path, range: Range<usize>) -> Vec<InlayHint> {
    let hint = |(opaque, span): (DefId, Span)| {
        let hidden = cx.guarded(|| hidden::known(cx, opaque).map(|ty| phrase(cx, ty)))??;
        Some(InlayHint { span, hidden })
    };
    // The hidden type of an `async fn` is always its body.
    let is_telling = |(opaque, _): &(DefId, Span)| cx.origin(*opaque) != OpaqueOrigin::AsyncFn;
    written_opaques(cx, path, range).filter(is_telling).filter_map(hint).collect()
}

pub(crate) fn defining_uses_at(cx: &Analysis<'_>, path: &Path, offset: usize) -> Vec<DefiningUse> {
    opaques_at(cx, path, offset).flat_map(|opaque| definers::uses(cx, opaque.def)).collect()
}

pub(crate) fn hidden_type_definitions(cx: &Analysis<'_>, path: &Path, offset: usize) -> Vec<Span> {
    let hidden = opaques_at(cx, path, offset).filter_map(|opaque| hidden::of(cx, opaque));
    let definitions = hidden.filter(|&ty| gap_in(ty).is_none()).flat_map(written_parts).filter_map(|part| {
        match part.closure_site() {
            Some(site) => cx.source.closure_head(site).map(Span::from),
            None => spans::openable(cx, part.def()?),
        }
    });
    let mut seen = FxHashSet::default();
    definitions.filter(|span| seen.insert(span.clone())).collect()
}

fn opaques_at(cx: &Analysis<'_>, path: &Path, offset: usize) -> impl Iterator<Item = Instance> {
    cursor::at(cx, path, offset).into_iter().flat_map(|cursor| cursor.opaques)
}

/// The opaques whose own text touches `range`. Text that a macro repeats counts once.
pub fn written_opaques(cx: &Analysis<'_>, path: &Path, range: Range<usize>) -> impl Iterator<Item = (DefId, Span)> {
    let mut seen = FxHashSet::default();
    opaques_of_file(cx, path).into_iter().filter_map(move |opaque| {
        let whole = cx.source.opaque_syntax(opaque)?.whole;
        let span = Span::from(Some(whole).filter(|whole| !whole.is_generated && whole.path == path)?);
        (span.touches(&range) && seen.insert(span.range.clone())).then_some((opaque, span))
    })
}

fn aliases_defined_by(cx: &Analysis<'_>, item: DefId) -> Vec<Link> {
    let mut seen = FxHashSet::default();
    let defined = definers::opaques_defined_by(cx, item, cx.solver).into_iter();
    defined.filter(|&opaque| seen.insert(cx.owner(opaque))).filter_map(|opaque| prose::owner_link(cx, opaque)).collect()
}
