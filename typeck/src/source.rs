//! What checking bodies needs of a program, beyond what the solver needs.

use std::sync::Arc;

use opaque_solver::{Compiler, CrateId, DefId, Gap, Head, ImplScope, Node, Program, RuleSet, Symbol, Ty};

use crate::body::{Body, ScopeId};
use crate::{Misuse, Representation};

/// It is also the database that the checker's own queries are kept in.
#[salsa::db]
pub trait SourceProgram: Program + salsa::Database {
    /// Makes the running query depend on all that [cannot be edited](Program::can_be_edited), and yet may change.
    fn depend_on_libraries(&self);

    /// Of a function, constant or static. `None` when it has none.
    fn body(&self, owner: DefId) -> Option<Arc<Body>>;

    /// Unlike `body`, this lowers nothing.
    fn has_body(&self, owner: DefId) -> bool;

    /// As its body says, which need not be in memory for this.
    fn has_syntax_errors(&self, owner: DefId) -> bool;

    fn impl_scope(&self, def: DefId) -> ImplScope;

    /// The inherent impls for a type, those of the standard library on primitives and `dyn` types included.
    fn inherent_impls(&self, scope: ImplScope, head: Head) -> Arc<[DefId]>;

    /// The traits whose methods can be called here: imported, in the prelude, or being defined or implemented.
    fn traits_in_scope(&self, scope: ScopeId) -> Arc<[DefId]>;

    /// For a field, or a member of an inherent impl.
    fn is_visible(&self, def: DefId, from: ScopeId) -> bool;

    /// Whether a member is an unstable part of the standard library that the crate has not enabled.
    fn is_unstable(&self, member: DefId, from: CrateId) -> bool;

    /// As a year.
    fn edition(&self, krate: CrateId) -> u16;

    fn recursion_limit(&self, krate: CrateId) -> usize;

    /// Those inside bodies too.
    fn items_of_crate(&self, krate: CrateId) -> Vec<DefId>;

    /// The rustc that would compile a crate, with its flags.
    fn compiler(&self, krate: CrateId) -> Compiler;

    /// The opaques written in an item's signature, nested ones too, in source order, an `async fn`'s future first.
    fn declared_opaques(&self, def: DefId) -> Arc<[DefId]>;

    /// The free aliases' opaques that a body may define. By today's rules, those in the aliases that its
    /// `#[define_opaque]` names; by those of 2023, those declared in its module or block, or one around it.
    fn definable_aliases(&self, owner: DefId, rules: RuleSet) -> Arc<[DefId]>;

    /// The inverse of `definable_aliases`, in source order.
    fn alias_definers(&self, opaque: DefId, rules: RuleSet) -> Arc<[DefId]>;

    /// The first type or const parameter in scope that an opaque's `use<..>` leaves out.
    fn unlisted_parameter(&self, opaque: DefId) -> Option<Ty>;

    /// Each `impl Trait` in an item that is not allowed where or as it is written.
    fn misused_impl_traits(&self, item: DefId) -> Vec<(Node, Misuse)>;

    /// Whether an impl is written with a trait, resolved or not.
    fn implements_a_trait(&self, impl_def: DefId) -> bool;

    /// That of a crate, or `std` for each crate of the standard library.
    fn library_name(&self, krate: CrateId) -> Symbol;

    /// The names of the modules that an item is defined in.
    fn modules_around(&self, item: DefId) -> Vec<Symbol>;

    /// Whether a function has the `async` keyword, even if a macro then takes it off.
    fn is_written_async(&self, function: DefId) -> bool;

    /// The names in each where-clause of an item that has no bound, as in `where Self::Item:`.
    fn names_without_bounds(&self, item: DefId) -> Vec<Symbol>;

    fn is_in_a_body(&self, item: DefId) -> bool;

    /// Whether an item is a static without `mut`, which every thread can read.
    fn is_shared(&self, def: DefId) -> bool;

    fn is_const_fn(&self, function: DefId) -> bool;

    /// The impls that built-in derives give a type, of those that ask their trait of each field.
    fn derives_over_fields(&self, adt: DefId) -> Vec<DefId>;

    /// Whether a type is an enum with `#[non_exhaustive]`.
    fn is_open_enum(&self, adt: DefId) -> bool;

    /// Whether a call of this function with constant arguments may be borrowed for `'static`.
    fn is_promotable(&self, function: DefId) -> bool;

    /// Whether a `Drop` impl promises, by `#[may_dangle]`, not to look at what its parameter `index` borrows.
    fn may_dangle(&self, impl_def: DefId, index: u32) -> bool;

    /// Whether an impl is free of `#[diagnostic::do_not_recommend]`.
    fn is_recommended(&self, impl_def: DefId) -> bool;

    /// Why impls may be missing from what a crate sees: an item macro or derive that did not expand, or a dependency
    /// that did not load. An unmet bound is then no sure error.
    fn missing_impls(&self, krate: CrateId) -> Option<Gap>;

    /// As `missing_impls`, for those that the crate itself would write.
    fn missing_own_impls(&self, krate: CrateId) -> Option<Gap>;

    /// As `missing_own_impls` for the crate of a type or trait, with the reason that is closest to that item.
    fn missing_impls_for(&self, item: DefId) -> Option<Gap>;

    fn representation(&self, adt: DefId) -> Result<Representation, Gap>;

    /// LLVM's description of the target that a crate is built for.
    fn data_layout(&self, krate: CrateId) -> Option<String>;

    /// Whether a crate is of the embedded standard library, which lacks many of the real one's members and impls.
    fn is_abridged(&self, krate: CrateId) -> bool;
}
