//! All that is known of one opaque type, where it is declared or at a use site.

mod async_code;
mod auto_traits;
pub(crate) mod captures;
mod layers;
pub(crate) mod narrowing;
mod reliance;
mod size;

use std::path::PathBuf;

use opaque_solver::{DefId, Kind, OpaqueOrigin, Site, Ty};
use opaque_typeck::CaptureMode;

pub use self::reliance::Reliance;
use crate::analysis::Analysis;
use crate::terms::{anonymous_site, gap_in, written_parts};
use crate::{Captures, Closure, DefiningUse, Hidden, ImplHidden, Link, Opaque, OpaqueKind, Remark, Span, Visibility};
use opaque_typeck::PANICKED;

/// How many of a hidden type's closures are described.
const CLOSURES: usize = 16;

/// An opaque with its arguments, as the item `within` sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Instance {
    pub(crate) def: DefId,
    pub(crate) ty: Ty,
    pub(crate) within: DefId,
}

impl Analysis<'_> {
    /// The opaques in `files`, with what their callers in `all_files` rely on.
    pub(crate) fn reveal(&self, files: &[PathBuf], all_files: &[PathBuf], item: Option<&str>) -> Vec<Opaque> {
        let mut opaques: Vec<DefId> = files.iter().flat_map(|file| self.opaques_of_file(file)).collect();
        if let Some(ending) = item.map(|item| format!("::{}", item.trim_start_matches("crate::"))) {
            opaques.retain(|&opaque| {
                self.spellings_of(self.owner(opaque)).iter().any(|it| format!("::{it}").ends_with(&ending))
            });
        }
        let reliance = Reliance::in_files(self, &opaques, all_files);
        let describe = |&def: &DefId| self.describe(self.declaration(def), &reliance);
        opaques.iter().filter_map(describe).collect()
    }

    /// An item's path and, for a method, the same with only its type's name, which is how people ask for one.
    fn spellings_of(&self, item: DefId) -> Vec<String> {
        let self_ty = self
            .container(item, opaque_solver::ItemKind::Impl)
            .and_then(|it| self.program.impl_header(it).args[0].def());
        let through_type = self_ty.map(|def| format!("{}::{}", self.path(def).join("::"), self.name(item)));
        [self.item_path(item)].into_iter().chain(through_type).collect()
    }

    pub fn declaration(&self, def: DefId) -> Instance {
        Instance { def, ty: self.identity(def), within: self.owner(def) }
    }

    /// `None` for a trait's method while it is not known which body gives the type.
    pub(crate) fn hidden(&self, opaque: Instance) -> Option<Ty> {
        let engine = self.engine(opaque.def);
        if opaque != self.declaration(opaque.def) {
            engine.reveal(opaque.ty, opaque.within)
        } else if self.is_left_to_impls(opaque.def) {
            None
        } else {
            Some(engine.hidden_type(opaque.def).ty)
        }
    }

    /// The bodies that may define an opaque.
    pub(crate) fn defining_bodies(&self, opaque: DefId) -> Vec<DefId> {
        self.engine(opaque).definers(opaque).into_iter().filter(|&item| self.program.body(item).is_some()).collect()
    }

    pub fn known_hidden(&self, opaque: Instance) -> Option<Ty> {
        self.hidden(opaque).filter(|&ty| gap_in(ty).is_none())
    }

    pub(crate) fn describe(&self, opaque: Instance, reliance: &Reliance) -> Option<Opaque> {
        let outline = self.guarded(|| self.outline(opaque))??;
        Some(self.guarded(|| self.fill_in(outline.clone(), opaque, reliance)).unwrap_or(outline))
    }

    /// What needs no type checking, and so is still there to tell after a panic.
    fn outline(&self, Instance { def, ty, .. }: Instance) -> Option<Opaque> {
        let Link { name: owner, span } = self.owner_link(def)?;
        Some(Opaque {
            span,
            kind: match self.origin(def) {
                OpaqueOrigin::Alias => OpaqueKind::TypeAlias,
                OpaqueOrigin::AssociatedType => OpaqueKind::AssociatedType,
                _ if self.is_in_trait(def) => OpaqueKind::TraitMethod,
                OpaqueOrigin::Return => OpaqueKind::Return,
                OpaqueOrigin::AsyncFn => OpaqueKind::AsyncFn,
            },
            owner,
            declared: self.declared(ty),
            hidden: Hidden::Unknown(Remark::new(PANICKED, None)),
            solver: self.solver,
            other_solver: None,
            defining_uses: Vec::new(),
            is_body_understood: None,
            layers: Vec::new(),
            closures: Vec::new(),
            impls: Vec::new(),
            captures: Captures::default(),
            auto_traits: Vec::new(),
            size: None,
            path: self.item_path(self.owner(def)),
            visibility: match self.source.visibility(self.owner(def)) {
                opaque_frontend::Visibility::Public => Visibility::Public,
                opaque_frontend::Visibility::Private => Visibility::Private,
                _ => Visibility::Restricted,
            },
        })
    }

    fn fill_in(&self, outline: Opaque, opaque: Instance, reliance: &Reliance) -> Opaque {
        let Instance { def, within, .. } = opaque;
        let hidden = self.hidden(opaque);
        let known = hidden.filter(|&ty| gap_in(ty).is_none());
        let bodies = self.defining_bodies(def);
        let lists_impls = self.is_in_trait(def) && (hidden.is_none() || opaque == self.declaration(def));
        Opaque {
            hidden: self.shown(hidden),
            other_solver: self.other_solver_on(def),
            defining_uses: if lists_impls { self.defining_uses(def) } else { self.located(self.uses_in_bodies(def)) },
            is_body_understood: (!bodies.is_empty())
                .then(|| bodies.iter().all(|&body| self.is_understood(self.solver, body))),
            layers: known.map(|ty| self.layers(ty, within)).unwrap_or_default(),
            closures: known.map(|ty| self.closures(ty)).unwrap_or_default(),
            impls: if lists_impls { self.impls(def) } else { Vec::new() },
            captures: self.captures(def),
            auto_traits: if known.is_some() { self.auto_traits(opaque.ty, within, reliance) } else { Vec::new() },
            size: known.and_then(|ty| self.guarded(|| self.size(ty, within))),
            ..outline
        }
    }

    fn shown(&self, hidden: Option<Ty>) -> Hidden {
        hidden.map_or(Hidden::PerImpl, |ty| match gap_in(ty) {
            Some(gap) => Hidden::Unknown(self.reason(gap)),
            None => Hidden::Known(self.type_text(ty)),
        })
    }

    /// For a trait's method, each impl's own version of it comes after those of the default body.
    pub(crate) fn defining_uses(&self, opaque: DefId) -> Vec<DefiningUse> {
        let mut sites = self.uses_in_bodies(opaque);
        if self.is_in_trait(opaque) {
            let impls = self.engine(opaque).implementations(opaque).into_iter();
            sites.extend(impls.filter_map(|(impl_def, _)| self.method_in(impl_def, opaque)).map(Site::item));
        }
        self.located(sites)
    }

    fn uses_in_bodies(&self, opaque: DefId) -> Vec<Site> {
        if self.is_left_to_impls(opaque) {
            return Vec::new();
        }
        self.engine(opaque).hidden_type(opaque).uses.iter().map(|defining| defining.site).collect()
    }

    fn located(&self, sites: Vec<Site>) -> Vec<DefiningUse> {
        let located = |site: Site| Some(DefiningUse { span: self.span(site)?, item: self.member_name(site.owner) });
        let mut uses: Vec<DefiningUse> = sites.into_iter().filter_map(located).collect();
        uses.sort_by_cached_key(|defining| defining.span.order());
        uses.dedup();
        uses
    }

    fn method_in(&self, impl_def: DefId, trait_opaque: DefId) -> Option<DefId> {
        let name = self.program.item(self.owner(trait_opaque)).name;
        self.program.members(impl_def).iter().find(|member| member.name == name).map(|member| member.def)
    }

    fn impls(&self, opaque: DefId) -> Vec<ImplHidden> {
        let describe = |(impl_def, returned): (DefId, Ty)| {
            let within = self.method_in(impl_def, opaque).unwrap_or(impl_def);
            let name = self.phrase(self.program.impl_header(impl_def).args[0]);
            let hidden = self.as_opaque(returned).and_then(|def| self.hidden(Instance { def, ty: returned, within }));
            let self_type = Link { name, span: self.item_span(within)? };
            Some(ImplHidden { self_type, hidden: self.shown(hidden.or(Some(returned))) })
        };
        let mut impls: Vec<_> = self.engine(opaque).implementations(opaque).into_iter().filter_map(describe).collect();
        impls.sort_by_cached_key(|listed| listed.self_type.span.order());
        impls
    }

    fn closures(&self, hidden: Ty) -> Vec<Closure> {
        let describe = |ty: Ty| {
            let site = anonymous_site(ty).filter(|&site| !self.is_async_fn_body(site))?;
            let owner_args = &ty.args().as_slice()[if matches!(ty.kind(), Kind::Coroutine(_)) { 2 } else { 3 }..];
            let checked = self.engine(site.owner).checked_body(site.owner);
            let captures = checked.captures.get(&site.node).into_iter().flatten().map(|capture| {
                let borrow = match capture.mode {
                    CaptureMode::ByRef => "&",
                    CaptureMode::ByMutRef => "&mut ",
                    CaptureMode::ByValue => "",
                };
                format!("{borrow}{}: {borrow}{}", capture.name, self.phrase(capture.ty.subst(owner_args)))
            });
            let name = Link { name: self.phrase(ty), span: self.source.closure_head(site).map(Span::from)? };
            Some(Closure { name, signature: self.call_signature(ty), captures: captures.collect() })
        };
        written_parts(hidden).filter_map(describe).take(CLOSURES).collect()
    }
}
