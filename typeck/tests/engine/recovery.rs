//! What the engine keeps after an edit, and after a panic.

use std::sync::Arc;

use opaque_frontend::Change;
use opaque_solver::{
    Adt, CrateId, DefId, Gap, Generics, Head, ImplHeader, ImplScope, IntTy, Item, Kind, Lang, Member, Opaque,
    Predicate, Program, RuleSet, Signature, TraitFlags, Ty, Variance,
};
use opaque_typeck::body::{Body, ScopeId};
use opaque_typeck::{Engine, Leak, Memory, PANICKED, SourceProgram};

use crate::support::{OLD, Source};

#[test]
fn a_body_edit_rechecks_that_body_and_updates_its_dependants() {
    let program =
        |value: &str| format!("fn inner() -> impl Sized {{ {value} }}\nfn outer() -> impl Sized {{ (inner(),) }}");
    let (mut source, mut memory) = (Source::new(&program("1_u8")), Memory::default());
    let (inner, outer, opaque) = (source.item("inner"), source.item("outer"), source.opaque("outer"));
    let answers = |source: &Source, memory: &Memory| {
        source.ask(|it| {
            let engine = Engine::new(it.program(), memory, OLD);
            let leak = engine.leak(it.program().opaque(opaque).identity, outer, Lang::Send);
            (engine.checked_body(inner), engine.checked_body(outer), leak)
        })
    };
    let before = answers(&source, &memory);
    let Change::Bodies(edited) = source.edit(&program("&1_u8 as *const u8")) else { panic!("only a body changed") };
    source.ask(|it| memory.forget_changed_bodies(it.program(), &edited));
    let after = answers(&source, &memory);

    assert!(!Arc::ptr_eq(&before.0, &after.0) && Arc::ptr_eq(&before.1, &after.1));
    assert!(matches!((before.2, after.2), (Leak::Yes, Leak::No(_))));
}

#[test]
fn a_panic_makes_one_body_unknown() {
    let source = Source::new("fn cursed() -> u8 { 0 } fn a() -> impl Sized { cursed() } fn b() -> impl Sized { 1_u8 }");
    let (cursed, a, b) = (source.item("cursed"), source.opaque("a"), source.opaque("b"));
    source.ask(|it| {
        let (program, memory) = (Cursed { inner: it.program(), cursed }, Memory::default());
        let engine = Engine::new(&program, &memory, OLD);
        assert_eq!(engine.hidden_type(a).ty.gap().unwrap().reason.as_str(), PANICKED);
        assert_eq!(engine.hidden_type(b).ty.kind(), Kind::Int(IntTy::U8));
    });
}

/// Panics when asked for one function's signature.
struct Cursed<'a> {
    inner: &'a dyn SourceProgram,
    cursed: DefId,
}

macro_rules! forward {
    ($($name:ident($($arg:ident: $ty:ty),*) -> $output:ty;)*) => {
        $(fn $name(&self, $($arg: $ty),*) -> $output { self.inner.$name($($arg),*) })*
    };
}

impl Program for Cursed<'_> {
    fn signature(&self, def: DefId) -> Signature {
        assert_ne!(def, self.cursed);
        self.inner.signature(def)
    }

    forward! {
        item(def: DefId) -> Item;
        generics(def: DefId) -> Arc<Generics>;
        predicates(def: DefId) -> Arc<[Predicate]>;
        super_predicates(def: DefId) -> Arc<[Predicate]>;
        item_bounds(def: DefId) -> Arc<[Predicate]>;
        members(def: DefId) -> Arc<[Member]>;
        trait_flags(def: DefId) -> TraitFlags;
        impl_header(def: DefId) -> ImplHeader;
        trait_impls(scope: ImplScope, def: DefId, head: Option<Head>) -> Arc<[DefId]>;
        adt(def: DefId) -> Arc<Adt>;
        variances(def: DefId) -> Arc<[Variance]>;
        declared_type(def: DefId) -> Option<Ty>;
        opaque(def: DefId) -> Opaque;
        lang_item(item: Lang) -> Option<DefId>;
        unwind_if_cancelled() -> ();
    }
}

impl SourceProgram for Cursed<'_> {
    forward! {
        body(def: DefId) -> Option<Arc<Body>>;
        impl_scope(def: DefId) -> ImplScope;
        inherent_impls(scope: ImplScope, head: Head) -> Arc<[DefId]>;
        traits_in_scope(scope: ScopeId) -> Arc<[DefId]>;
        is_visible(def: DefId, from: ScopeId) -> bool;
        is_unstable(def: DefId, from: CrateId) -> bool;
        edition(krate: CrateId) -> u16;
        declared_opaques(def: DefId) -> Arc<[DefId]>;
        definable_aliases(def: DefId, rules: RuleSet) -> Arc<[DefId]>;
        alias_definers(def: DefId, rules: RuleSet) -> Arc<[DefId]>;
        missing_impls(krate: CrateId) -> Option<Gap>;
        misused_impl_traits(def: DefId) -> Vec<(opaque_solver::Node, opaque_typeck::Misuse)>;
        compiler(krate: CrateId) -> opaque_solver::Compiler;
        representation(def: DefId) -> Result<opaque_typeck::Representation, Gap>;
        data_layout(krate: CrateId) -> Option<String>;
        missing_own_impls(krate: CrateId) -> Option<Gap>;
        missing_impls_for(item: DefId) -> Option<Gap>;
        is_abridged(krate: CrateId) -> bool;
        unlisted_parameter(opaque: DefId) -> Option<Ty>;
        implements_a_trait(impl_def: DefId) -> bool;
        is_shared(def: DefId) -> bool;
        is_in_a_body(def: DefId) -> bool;
        is_promotable(def: DefId) -> bool;
        may_dangle(def: DefId, index: u32) -> bool;
        is_recommended(def: DefId) -> bool;
    }
}
