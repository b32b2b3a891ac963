//! Runs the files of `test-data/`. A line `//= aspect: text` says what the item that begins on the last line of code
//! above it lowers to.

use opaque_solver::{DefId, Head, ItemKind, RuleSet};

use super::Fixture;
use super::print::{Printer, list};
use crate::{Edition, Snapshot};

macro_rules! files {
    ($($name:ident in $edition:ident,)*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!("../../test-data/", stringify!($name), ".rs")), Edition::$edition);
        }
    )*};
}

files! {
    lifetimes in E2021,
    bounds in E2021,
    objects in E2018,
    constants in E2021,
    opaques in E2021,
    opaques_2024 in E2024,
    impls in E2021,
    bodies in E2021,
    broken in E2021,
}

fn check(text: &str, edition: Edition) {
    let fixture = Fixture::in_edition(text, edition);
    let (mut line_start, mut code_start, mut checked) = (0, 0, 0);
    let mut failures = String::new();
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        if let Some((aspect, expected)) = line.trim().strip_prefix("//= ").and_then(|line| line.split_once(':')) {
            let found = fixture.ask(|it| describe(it, it.item_at(&fixture.path, code_start).unwrap(), aspect));
            if found != expected.trim() {
                failures += &format!("\nline {number}, {aspect}\n  expected: {}\n     found: {found}", expected.trim());
            }
            checked += 1;
        } else {
            code_start = line_start + line.len() - line.trim_start().len() + 1;
        }
        line_start += line.len();
    }
    assert!(checked > 0 && failures.is_empty(), "{failures}");
}

pub(super) fn describe(snapshot: &Snapshot<'_>, item: DefId, aspect: &str) -> String {
    let (print, program) = (Printer(snapshot), snapshot.program());
    let opaques = program.declared_opaques(item);
    let names = |defs: &[DefId]| list(defs, |&def| print.name(def));
    match aspect {
        "generics" => print.generics(item),
        "where" => print.predicates(&program.predicates(item)),
        "super" => print.predicates(&program.super_predicates(item)),
        "type" => print.ty(program.declared_type(item).unwrap()),
        "header" => print.header(item),
        "signature" => {
            let signature = program.signature(item);
            format!("({}) -> {}", print.types(&signature.inputs), print.ty(signature.output))
        }
        "bounds" if opaques.is_empty() => print.predicates(&program.item_bounds(item)),
        "bounds" => list(&*opaques, |&opaque| {
            let identity = print.ty(crate::items::opaques::opaque_as_named(snapshot.db, opaque));
            print.predicates(&program.item_bounds(opaque)).replace(&identity, "It")
        }),
        "captures" => list(&*opaques, |&opaque| print.ty(program.opaque(opaque).identity)),
        "origins" => list(&*opaques, |&opaque| format!("{:?}", program.opaque(opaque).origin)),
        "fields" => list(program.adt(item).fields(), |field| print.ty(field.ty)),
        "variances" => list(&*program.variances(item), |variance| format!("{variance:?}")),
        "body" => print.body(&program.body(item).unwrap()),
        "half typed" => program.body(item).unwrap().has_syntax_errors.to_string(),
        "defines" => names(&program.definable_aliases(item, RuleSet::Current)),
        "defines in 2023" => names(&program.definable_aliases(item, RuleSet::Notes2023)),
        "definers" => names(&program.alias_definers(opaques[0], RuleSet::Current)),
        "definers in 2023" => names(&program.alias_definers(opaques[0], RuleSet::Notes2023)),
        "path" => list(snapshot.module_path(item), |name| name.to_string()),
        "inherent impls" => {
            let head = Head::of(crate::items::adt::adt_identity(snapshot.db, item)).unwrap();
            names(&program.inherent_impls(program.impl_scope(item), head))
        }
        "impls" if program.item(item).kind == ItemKind::Trait => {
            names(&program.trait_impls(program.impl_scope(item), item, None))
        }
        // For a function: the impls of the trait in its last clause, for the type of its first parameter.
        "impls" => {
            let opaque_solver::PredicateKind::Trait(trait_def) = program.predicates(item).last().unwrap().kind else {
                panic!("the last clause names no trait");
            };
            let head = Head::of(program.signature(item).inputs[0]);
            list(&*program.trait_impls(program.impl_scope(item), trait_def, head), |&found| {
                format!("{} where [{}]", print.header(found), print.predicates(&program.predicates(found)))
            })
        }
        other => panic!("`{other}` is no aspect"),
    }
}
