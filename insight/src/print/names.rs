//! The names of items: short, unless two in one text would read the same.

use opaque_solver::{DefId, ItemKind, Kind, Ty};
use rustc_hash::FxHashMap;

use super::types::Writer;
use super::{Doc, Style};
use crate::analysis::Analysis;

/// The longer names of the items whose short ones are ambiguous.
#[derive(Default)]
pub(super) struct Qualified(FxHashMap<DefId, String>);

impl Qualified {
    /// Gives each item that shares its name the shortest ending of its path that no other has.
    pub(super) fn where_ambiguous(cx: &Analysis<'_>, items: &[DefId]) -> Qualified {
        let mut by_name: FxHashMap<_, Vec<DefId>> = FxHashMap::default();
        for &item in items {
            by_name.entry(cx.program.item(item).name).or_default().push(item);
        }
        let mut qualified = FxHashMap::default();
        for namesakes in by_name.into_values().filter(|namesakes| namesakes.len() > 1) {
            let paths: Vec<Vec<String>> = namesakes.iter().map(|&item| cx.path(item)).collect();
            for (&item, path) in namesakes.iter().zip(&paths) {
                let is_unique = |ending: &&[String]| paths.iter().filter(|other| other.ends_with(ending)).count() == 1;
                let mut endings = (0..path.len()).rev().map(|start| &path[start..]);
                qualified.insert(item, endings.find(is_unique).unwrap_or(path).join("::"));
            }
        }
        Qualified(qualified)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Writer<'_, '_> {
    /// Of an item that stands directly in a module.
    pub(super) fn name(&mut self, def: DefId) -> Doc {
        if let Style::Code(item) = self.style {
            return self.cx.source.path_from(def, item).map_or_else(|| self.not_code(""), Doc::from);
        }
        if !self.named.contains(&def) {
            self.named.push(def);
        }
        self.qualified.0.get(&def).cloned().unwrap_or_else(|| self.cx.name(def)).into()
    }

    /// `Vec::<u8>::push`, `<T as Iterator>::Item`, `identity::<u8>`. `turbofish` stands before each `<`.
    pub(super) fn item_path(&mut self, def: DefId, args: &[Ty], turbofish: &str) -> Doc {
        let program = self.cx.program;
        let item = program.item(def);
        let Some(parent) = item.parent else { return self.applied(def, args, turbofish) };
        let inherited = program.generics(def).parent_count.min(args.len());
        let qualifier = match program.item(parent).kind {
            ItemKind::Trait => self.qualified_self(parent, &args[..inherited]),
            ItemKind::Impl => {
                let header = program.impl_header(parent);
                let header_args = header.args.subst(args);
                match (header.trait_def, header_args[0].kind()) {
                    (Some(trait_def), _) => self.qualified_self(trait_def, &header_args),
                    (None, Kind::Adt(adt)) => self.applied(adt, &header_args[0].args(), turbofish),
                    (None, _) if header_args[0].args().is_empty() => self.ty(header_args[0]),
                    (None, _) => docs!["<", self.ty(header_args[0]), ">"],
                }
            }
            ItemKind::Adt => {
                let adt = self.applied(parent, args, turbofish);
                let is_enum = program.adt(parent).kind == opaque_solver::AdtKind::Enum;
                return if is_enum { docs![adt, "::", item.name.as_str()] } else { adt };
            }
            _ => return self.applied(def, args, turbofish),
        };
        let own = self.own_args(def, args, inherited);
        docs![qualifier, "::", item.name.as_str(), with_turbofish(own, turbofish)]
    }

    fn applied(&mut self, def: DefId, args: &[Ty], turbofish: &str) -> Doc {
        docs![self.name(def), with_turbofish(self.own_args(def, args, 0), turbofish)]
    }

    /// `<T as Trait<U>>`
    fn qualified_self(&mut self, trait_def: DefId, args: &[Ty]) -> Doc {
        let Some(&self_ty) = args.first() else { return self.name(trait_def) };
        docs!["<", self.ty(self_ty), " as ", self.name(trait_def), Doc::angled(self.own_args(trait_def, args, 1)), ">"]
    }
}

fn with_turbofish(args: Vec<Doc>, turbofish: &str) -> Doc {
    docs![if args.is_empty() { "" } else { turbofish }, Doc::angled(args)]
}
