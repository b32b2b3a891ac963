//! The spelling of paths to items.

use opaque_solver::{DefId, ItemKind, Kind, Ty};

use super::doc::Doc;
use super::writer::{Style, Writer};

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
