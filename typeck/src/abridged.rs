//! What cannot be concluded from the embedded standard library, which lacks many of the real one's members and impls.

use opaque_solver::{DefId, Kind, Lang, Predicate, PredicateKind, Sort, Ty};

use crate::Engine;

impl Engine<'_> {
    /// Whether the real std may have the impl that `leaf` lacks. `Sized` and auto traits follow from a type's parts.
    pub(crate) fn may_be_abridged(&self, leaf: Predicate) -> bool {
        let PredicateKind::Trait(def) = leaf.kind else { return false };
        let follows_from_parts =
            || self.program.trait_flags(def).is_auto || Some(def) == self.program.lang_item(Lang::Sized);
        let is_no_future = Some(def) == self.program.lang_item(Lang::Future)
            && !matches!(leaf.self_ty().kind(), Kind::Adt(_) | Kind::Opaque(_) | Kind::Ref(_));
        !is_no_future && self.is_abridged(def) && !follows_from_parts() && self.is_of_abridged_std(leaf.self_ty())
    }

    /// Whether only std could implement one of its own traits for `ty`, and that std is abridged.
    pub(crate) fn is_of_abridged_std(&self, ty: Ty) -> bool {
        match ty.kind() {
            Kind::Adt(def) | Kind::Opaque(def) => self.is_abridged(def),
            Kind::Ref(_) => self.is_of_abridged_std(ty.referent()),
            Kind::Param(_) | Kind::Projection(_) | Kind::Var(Sort::General, _) => false,
            Kind::Closure(_) | Kind::AsyncClosure(_) | Kind::Coroutine(_) => false,
            _ => self.is_std_abridged(),
        }
    }

    pub(crate) fn is_std_abridged(&self) -> bool {
        self.program.lang_item(Lang::Sized).is_some_and(|def| self.is_abridged(def))
    }

    fn is_abridged(&self, def: DefId) -> bool {
        self.program.is_abridged(self.program.item(def).krate)
    }
}
