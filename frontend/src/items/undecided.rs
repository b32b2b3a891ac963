//! The items that a build script's `cfg` could change, while that script has not run.
//!
//! Names are resolved as if it set nothing. What stands under a `cfg` that only the script could set, or uses a name
//! that such a `cfg` could give another meaning, is unknown.

use std::iter;

use opaque_solver::{Adt, CrateId, DefId, Field, Gap, Signature, Site, Symbol, Ty};
use ra_ap_hir_def::nameres::crate_def_map;
use ra_ap_hir_def::nameres::diagnostics::DefDiagnosticKind;
use ra_ap_hir_expand::InFile;
use ra_ap_syntax::ast::{self, HasName, HasVisibility};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};
use rustc_hash::FxHashMap;

use crate::db::Db;
use crate::def::Def;
use crate::lowered::UndecidedNames;
use crate::source::names::crate_name;
use crate::source::ranges::{module_syntax, syntax_of};
use ra_ap_base_db::Crate;

/// The options that rustc, Cargo and their tools decide, besides those that begin with `target_`.
const DECIDED: [&str; 18] = [
    "all",
    "any",
    "not",
    "clippy",
    "debug_assertions",
    "doc",
    "docsrs",
    "doctest",
    "false",
    "feature",
    "miri",
    "panic",
    "proc_macro",
    "rustfmt",
    "test",
    "true",
    "unix",
    "windows",
];

/// Why the types in an item's signature or, `with_body`, in its body are not known.
pub(crate) fn undecided(db: &dyn Db, def: DefId, with_body: bool) -> Option<Gap> {
    let krate = db.crate_of(def);
    let names = undecided_names(db, db.krate(krate))?;
    let item = syntax_of(db, db.def(def).ast_id(db));
    let body = ast::Fn::cast(item.value.clone()).and_then(|it| it.body()).filter(|_| !with_body);
    let is_read = |token: &SyntaxToken| {
        body.as_ref().is_none_or(|it| token.text_range().end() <= it.syntax().text_range().start())
    };
    let modules = iter::successors(Some(db.def(def).module(db)), |&it| it.def_map(db).containing_module(it));
    let module_names = modules.clone().filter_map(|module| Some(module.name(db)?.as_str().to_owned()));
    let mut used = words(&item.value).filter(is_read).map(|word| word.text().to_owned()).chain(module_names);

    let of_own_script = || {
        let inside = words(&item.value).filter(is_read).find_map(|word| open_option(db, &word, krate));
        let mut around = modules.clone().flat_map(|module| module_syntax(db, module)).chain([item.clone()]);
        let option = inside.or_else(|| around.find_map(|node| gate_of(db, node, krate)))?;
        Some(depends_on(db, &option, krate))
    };
    let reason = lacks_script_output(db, krate).then(of_own_script).flatten();
    let reason = reason.or_else(|| used.find_map(|name| names.reasons.get(&name).cloned()))?;
    Some(Gap::new(&reason, Site::item(def)))
}

/// An opaque stays, since it is its body that is unknown. So does the type that an impl is for.
pub(crate) fn unless_undecided(db: &dyn Db, def: DefId, ty: Ty) -> Ty {
    if matches!(db.def(def), Def::Impl(_)) {
        return ty;
    }
    let gap = undecided(db, def, false).filter(|_| db.declared_opaques(def).is_empty());
    gap.map_or(ty, Ty::from)
}

pub(crate) fn signature_unless_undecided(db: &dyn Db, def: DefId, signature: Signature) -> Signature {
    let Some(gap) = undecided(db, def, false).filter(|_| db.def(def).as_body_owner().is_some()) else {
        return signature;
    };
    let inputs = signature.inputs.into_iter().map(|_| Ty::from(gap)).collect();
    Signature { inputs, output: unless_undecided(db, def, signature.output), ..signature }
}

pub(crate) fn adt_unless_undecided(db: &dyn Db, def: DefId, mut adt: Adt) -> Adt {
    let Some(gap) = undecided(db, def, false) else { return adt };
    let mut fields = adt.variants.iter_mut().flat_map(|variant| &mut variant.fields).peekable();
    let has_fields = fields.peek().is_some();
    fields.for_each(|field| field.ty = gap.into());
    // It stands for the fields that the script could add.
    if let Some(variant) = adt.variants.first_mut().filter(|_| !has_fields) {
        variant.fields.push(Field { def: variant.def, name: Symbol::new("_"), ty: gap.into() });
    }
    adt
}

/// `None` if all the scripts of the crate and its dependencies have run.
#[salsa::tracked(returns(as_ref))]
fn undecided_names(db: &dyn Db, krate: Crate) -> Option<UndecidedNames> {
    let (dependencies, krate) = (krate.data(db).dependencies.iter(), db.crate_id(krate));
    let below: Vec<_> = dependencies.filter_map(|it| undecided_names(db, it.crate_id)).collect();
    if below.is_empty() && !lacks_script_output(db, krate) {
        return None;
    }
    // The items of a dependency are undecided by themselves, but what it re-exports may be anyone's.
    let mut reexported: FxHashMap<_, _> = below.iter().flat_map(|names| names.reexported.clone()).collect();
    let mut reasons = reexported.clone();
    for (item, option) in gated_items(db, krate) {
        let named = bound_names(&item).into_iter().map(|name| (name, depends_on(db, &option, krate)));
        if ast::Use::cast(item.clone())
            .is_some_and(|it| it.visibility().is_some_and(|it| it.visibility_inner().is_none()))
        {
            reexported.extend(named.clone());
        }
        reasons.extend(named);
    }
    Some(UndecidedNames { reasons, reexported })
}

/// The imports under an open option, and the items that one turns off.
fn gated_items(db: &dyn Db, krate: CrateId) -> Vec<(SyntaxNode, String)> {
    if !lacks_script_output(db, krate) {
        return Vec::new();
    }
    let def_map = crate_def_map(db, db.krate(krate));
    let turned_off = def_map.diagnostics().iter().filter_map(|diagnostic| match diagnostic.kind {
        DefDiagnosticKind::UnconfiguredCode { ast_id, .. } => Some(ast_id),
        _ => None,
    });
    let imports = def_map.modules().flat_map(|(_, module)| module.scope.use_decls()).map(|it| it.loc(db).id.erase());
    let items = turned_off.chain(imports).map(|id| syntax_of(db, id));
    items.filter_map(|item| Some((item.value.clone(), gate_of(db, item, krate)?))).collect()
}

/// An open option in the attributes of a node, of those around it, or of the macro calls that made it.
fn gate_of(db: &dyn Db, node: InFile<SyntaxNode>, krate: CrateId) -> Option<String> {
    let call = |node: &InFile<SyntaxNode>| Some(node.file_id.macro_file()?.loc(db).to_node(db));
    let around = iter::successors(Some(node), call).flat_map(|node| node.value.ancestors());
    let mut attributes = around.flat_map(|node| node.children()).filter(|child| child.kind() == SyntaxKind::ATTR);
    attributes.find_map(|attribute| words(&attribute).find_map(|word| open_option(db, &word, krate)))
}

/// If `word` begins a condition, the first option in that which only a build script could set.
fn open_option(db: &dyn Db, word: &SyntaxToken, krate: CrateId) -> Option<String> {
    let after = iter::successors(word.next_token(), SyntaxToken::next_token).filter(|it| !it.kind().is_trivia());
    let is_word = |token: &SyntaxToken| token.kind().is_any_identifier();
    let set = db.krate(krate).cfg_options(db);
    let is_open = |name: &String| {
        let is_set = set.get_cfg_keys().any(|key| key.as_str() == name);
        !is_set && !name.starts_with("target_") && !DECIDED.contains(&name.as_str())
    };
    let mut depth = 0_usize;
    let is_in_condition = |token: &SyntaxToken| {
        depth = (depth + usize::from(token.kind() == T!['('])).saturating_sub(usize::from(token.kind() == T![')']));
        depth > 0 && (depth > 1 || token.kind() != T![,])
    };
    let condition = matches!(word.text(), "cfg" | "cfg_attr").then(|| after.take_while(is_in_condition))?;
    condition.filter(is_word).map(|option| option.text().to_owned()).find(is_open)
}

fn lacks_script_output(db: &dyn Db, krate: CrateId) -> bool {
    db.description(db.krate(krate)).lacks_script_output
}

fn depends_on(db: &dyn Db, option: &str, krate: CrateId) -> String {
    format!("it depends on `cfg({option})`, and the build script of `{}` has not run", crate_name(db, krate))
}

fn words(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    node.descendants_with_tokens().filter_map(|part| part.into_token()).filter(|token| token.kind().is_any_identifier())
}

/// For a glob, the name of its module. For a macro call, every name that it may declare or import.
fn bound_names(item: &SyntaxNode) -> Vec<String> {
    let of_import = |tree: ast::UseTree| {
        let renamed = tree.rename().and_then(|rename| Some(rename.name()?.text().to_string()));
        renamed.or_else(|| Some(tree.path()?.segment()?.name_ref()?.text().to_string()))
    };
    match item.kind() {
        SyntaxKind::USE => {
            let trees = item.descendants().filter_map(ast::UseTree::cast);
            trees.filter(|tree| tree.use_tree_list().is_none()).filter_map(of_import).collect()
        }
        SyntaxKind::MACRO_CALL => {
            let all: Vec<_> = words(item).collect();
            let declares =
                |word: &str| matches!(word, "as" | "const" | "enum" | "fn" | "mod" | "static" | "struct" | "type");
            all.windows(2).filter(|pair| declares(pair[0].text())).map(|pair| pair[1].text().to_owned()).collect()
        }
        // A method that is added may be chosen in place of a trait's.
        SyntaxKind::IMPL => {
            let is_inherent = ast::Impl::cast(item.clone()).is_some_and(|it| it.trait_().is_none());
            let members = item.children().filter(|_| is_inherent).flat_map(|list| list.children());
            members.flat_map(|member| bound_names(&member)).collect()
        }
        _ => Vec::from_iter(ast::AnyHasName::cast(item.clone()).and_then(|it| Some(it.name()?.text().to_string()))),
    }
}
