//! Lenses, inlay hints, and the ways from an opaque to other places.

use std::ops::Range;
use std::path::Path;

use opaque_solver::{DefId, OpaqueOrigin};
use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::describe::Instance;
use crate::terms::{anonymous_site, written_parts};
use crate::{DefiningUse, InlayHint, Lens, LensKind, Link, Solver, Span};

impl Analysis<'_> {
    pub(crate) fn lenses(&self, path: &Path) -> Vec<Lens> {
        let on_opaque = |(opaque, span): (DefId, Span)| {
            let kind = || LensKind::Opaque { scope: self.defining_scope(opaque), uses: self.defining_uses(opaque) };
            Some(Lens { span, kind: self.guarded(kind)? })
        };
        let on_item = |item: DefId| {
            let aliases = self.guarded(|| self.aliases_defined_by(item)).filter(|aliases| !aliases.is_empty())?;
            Some(Lens {
                span: self.item_span(item).filter(|span| span.path == path)?,
                kind: LensKind::Defines(aliases),
            })
        };
        let on_opaques = self.written_opaques(path, 0..usize::MAX).filter_map(on_opaque);
        let mut lenses: Vec<_> =
            on_opaques.chain(self.source.items_of_file(path).into_iter().filter_map(on_item)).collect();
        lenses.sort_by_key(|lens| lens.span.range.start);
        lenses
    }

    pub(crate) fn size_lenses(&self, path: &Path) -> Vec<Lens> {
        let lens = |(opaque, span): (DefId, Span)| {
            let hidden =
                self.known_hidden(self.declaration(opaque)).filter(|_| self.origin(opaque) == OpaqueOrigin::AsyncFn)?;
            let crate::Size::Known { bytes, largest_at, .. } = self.size(hidden, self.owner(opaque)) else {
                return None;
            };
            Some(Lens { span, kind: LensKind::Size { bytes, largest_at } })
        };
        self.written_opaques(path, 0..usize::MAX).filter_map(|it| self.guarded(|| lens(it))?).collect()
    }

    pub(crate) fn inlay_hints(&self, path: &Path, range: Range<usize>) -> Vec<InlayHint> {
        let hint = |(opaque, span): (DefId, Span)| {
            let hidden = self.guarded(|| self.known_hidden(self.declaration(opaque)).map(|ty| self.phrase(ty)))??;
            Some(InlayHint { span, hidden })
        };
        // The hidden type of an `async fn` is always its body.
        let is_telling = |(opaque, _): &(DefId, Span)| self.origin(*opaque) != OpaqueOrigin::AsyncFn;
        self.written_opaques(path, range).filter(is_telling).filter_map(hint).collect()
    }

    pub(crate) fn defining_uses_at(&self, path: &Path, offset: usize) -> Vec<DefiningUse> {
        self.opaques_at(path, offset).flat_map(|opaque| self.defining_uses(opaque.def)).collect()
    }

    pub(crate) fn hidden_type_definitions(&self, path: &Path, offset: usize) -> Vec<Span> {
        let hidden = self.opaques_at(path, offset).filter_map(|opaque| self.known_hidden(opaque));
        let definitions = hidden.flat_map(written_parts).filter_map(|part| match anonymous_site(part) {
            Some(site) => self.source.closure_head(site).map(Span::from),
            None => self.openable_span(part.def()?),
        });
        let mut seen = FxHashSet::default();
        definitions.filter(|span| seen.insert(span.clone())).collect()
    }

    fn opaques_at(&self, path: &Path, offset: usize) -> impl Iterator<Item = Instance> {
        self.cursor(path, offset).into_iter().flat_map(|cursor| cursor.opaques)
    }

    /// The opaques whose own text touches `range`. Text that a macro repeats counts once.
    pub fn written_opaques(&self, path: &Path, range: Range<usize>) -> impl Iterator<Item = (DefId, Span)> {
        let mut seen = FxHashSet::default();
        self.opaques_of_file(path).into_iter().filter_map(move |opaque| {
            let whole = self.source.opaque_syntax(opaque)?.whole;
            let span = Span::from(Some(whole).filter(|whole| !whole.is_generated && whole.path == path)?);
            (span.touches(&range) && seen.insert(span.range.clone())).then_some((opaque, span))
        })
    }

    pub(crate) fn defining_scope(&self, opaque: DefId) -> String {
        match self.origin(opaque) {
            OpaqueOrigin::Alias if !self.rules(self.solver, opaque).module_is_defining_scope() => {
                "items with `#[define_opaque]`".into()
            }
            OpaqueOrigin::Alias => match &*self.source.module_path(opaque) {
                [_, .., innermost] => format!("the items in `{innermost}`"),
                _ => "the whole crate".into(),
            },
            OpaqueOrigin::AssociatedType => "the items of this impl".into(),
            _ if self.is_left_to_impls(opaque) => "each impl".into(),
            _ if self.is_in_trait(opaque) => "each impl, or the default body".into(),
            _ => format!("`fn {}`", self.name(self.owner(opaque))),
        }
    }

    fn aliases_defined_by(&self, item: DefId) -> Vec<Link> {
        let mut seen = FxHashSet::default();
        let defined = self.opaques_defined_by(item, self.solver).into_iter();
        defined.filter(|&opaque| seen.insert(self.owner(opaque))).filter_map(|opaque| self.owner_link(opaque)).collect()
    }

    /// The opaques of aliases and associated types that an item has a defining use of.
    pub fn opaques_defined_by(&self, item: DefId, solver: Solver) -> Vec<DefId> {
        let is_alias =
            |opaque: &DefId| matches!(self.origin(*opaque), OpaqueOrigin::Alias | OpaqueOrigin::AssociatedType);
        let engine = self.engine_of(solver, item);
        if !engine.definable(item).iter().any(is_alias) || self.program.body(item).is_none() {
            return Vec::new();
        }
        engine.checked_body(item).defining_uses.iter().map(|defining| defining.opaque).filter(is_alias).collect()
    }
}
