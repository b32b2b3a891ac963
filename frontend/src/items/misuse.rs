//! `impl Trait` where the language has none, or written as it does not allow. Only the syntax tells, since such a type
//! is lowered to an unknown one.

use opaque_solver::Node;
use opaque_typeck::Misuse;
use ra_ap_syntax::ast::{self, HasAttrs};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, WalkEvent};

use crate::body::macros::has_syntax_errors;
use crate::db::{Db, DefKey};
use crate::items::library::has_feature;
use crate::items::missing::why_own_impls_are_missing;
use crate::source::locate::item_syntax;
use crate::source::ranges::written_range;

/// Without those of the items inside it, or of code that a `cfg` may leave out.
pub(crate) fn impl_traits_in(item: &SyntaxNode) -> Vec<ast::ImplTraitType> {
    let is_conditional = |node: &SyntaxNode| {
        let mut attrs = ast::AnyHasAttrs::cast(node.clone()).into_iter().flat_map(|node| node.attrs());
        attrs.any(|attr| attr.syntax().text().to_string().contains("cfg"))
    };
    let (mut found, mut walk) = (Vec::new(), item.preorder());
    while let Some(event) = walk.next() {
        match event {
            WalkEvent::Enter(node) if node != *item && (ast::Item::can_cast(node.kind()) || is_conditional(&node)) => {
                walk.skip_subtree()
            }
            WalkEvent::Enter(node) => found.extend(ast::ImplTraitType::cast(node)),
            WalkEvent::Leave(_) => {}
        }
    }
    found
}

#[salsa::tracked(returns(clone))]
pub(crate) fn misuses(db: &dyn Db, key: DefKey<'_>) -> Vec<(Node, Misuse)> {
    let item = key.id();
    let written = written_range(db, db.def(item).ast_id(db));
    let text = &db.file_text(written.file_id.file_id(db)).text(db)[written.range];
    let found = if text.contains("impl") { impl_traits_in(&item_syntax(db, item).value) } else { Vec::new() };
    let has_feature = |name: &str| has_feature(db, db.krate(db.crate_of(item)), ra_ap_intern::Symbol::intern(name));
    let edition = db.edition(db.crate_of(item));
    let misuse = |(nth, ty): (u32, &ast::ImplTraitType)| {
        Some((
            Node::ImplTrait(nth),
            misplacement(ty, &has_feature)
                .or_else(|| faulty_captures(ty))
                .or_else(|| higher_ranked_capture(ty, edition))?,
        ))
    };
    let misuses: Vec<_> = (0..).zip(&found).filter_map(misuse).collect();
    // An attribute macro that did not expand may have a use for it.
    let is_sure = || !has_syntax_errors(db, item) && why_own_impls_are_missing(db, db.crate_of(item)).is_none();
    if misuses.is_empty() || is_sure() { misuses } else { Vec::new() }
}

fn misplacement(ty: &ast::ImplTraitType, has_feature: &dyn Fn(&str) -> bool) -> Option<Misuse> {
    use SyntaxKind::*;
    let not_in = |place| Some(Misuse::NotAllowedIn(place));
    let unless = |feature: &'static str| (!has_feature(feature)).then_some(Misuse::NeedsFeature(feature));
    let (mut is_argument, mut is_returned_by_a_bound) = (true, false);
    for node in ty.syntax().ancestors().skip(1) {
        let above = |levels: usize| node.ancestors().nth(levels).map(|it| it.kind());
        match node.kind() {
            ASSOC_TYPE_ARG => is_argument = false,
            IMPL_TRAIT_TYPE if is_argument => return Some(Misuse::Nested),
            PATH if above(1) == Some(PATH) => return not_in("paths"),
            PARENTHESIZED_ARG_LIST => return not_in("the parameters of `Fn` bounds"),
            RET_TYPE if above(1) == Some(PATH_SEGMENT) => (is_argument, is_returned_by_a_bound) = (false, true),
            FN_PTR_TYPE => return not_in("`fn` pointers"),
            FN | TYPE_ALIAS | PARAM_LIST | GENERIC_PARAM_LIST | LET_STMT if is_returned_by_a_bound => {
                let is_opaque = matches!(node.kind(), FN | TYPE_ALIAS) && has_feature("impl_trait_in_fn_trait_return");
                if !is_opaque {
                    return not_in("the return type of `Fn` bounds");
                }
                return None;
            }
            PARAM_LIST if above(1) == Some(FN) && has_captures(ty) => return Some(Misuse::CapturesInArgument),
            FN if above(1) == Some(EXTERN_ITEM_LIST) => return not_in("`extern` functions"),
            FN => return None,
            TYPE_ALIAS if above(2) == Some(IMPL) => return unless("impl_trait_in_assoc_type"),
            TYPE_ALIAS if above(2) == Some(TRAIT) => return None,
            TYPE_ALIAS => return unless("type_alias_impl_trait"),
            LET_STMT if has_feature("impl_trait_in_bindings") => return None,
            LET_STMT => return not_in("the type of a variable"),
            CLOSURE_EXPR => return not_in("a closure's signature"),
            GENERIC_PARAM_LIST if matches!(above(1), Some(FN | IMPL)) => return None,
            GENERIC_PARAM_LIST | WHERE_CLAUSE => return not_in("bounds"),
            RECORD_FIELD | TUPLE_FIELD => return not_in("the type of a field"),
            CONST | STATIC => return not_in("the type of a constant or static"),
            IMPL | TRAIT => return not_in("the header of an impl or trait"),
            kind if ast::Expr::can_cast(kind) => return not_in("expressions"),
            _ => {}
        }
    }
    None
}

/// An opaque in a bound `for<'a> ..` of another would have to be a type of its own for each `'a`.
fn higher_ranked_capture(ty: &ast::ImplTraitType, edition: u16) -> Option<Misuse> {
    let function = ty.syntax().ancestors().find_map(ast::Fn::cast)?;
    let output = function.ret_type().filter(|it| it.syntax().text_range().contains_range(ty.syntax().text_range()))?;
    let around = ty.syntax().ancestors().take_while(|it| it != output.syntax()).filter_map(ast::TypeBound::cast);
    let binders = around.flat_map(|bound| {
        let own = bound.ty().filter(|it| matches!(it, ast::Type::ForType(_))).map(|it| it.syntax().clone());
        bound.syntax().children().chain(own.into_iter().flat_map(|it| it.children())).find_map(ast::ForBinder::cast)
    });
    let lifetimes =
        |node: &SyntaxNode| Vec::from_iter(node.descendants().filter_map(ast::Lifetime::cast).map(|it| it.to_string()));
    let (bound, named) = (Vec::from_iter(binders.flat_map(|it| lifetimes(it.syntax()))), lifetimes(ty.syntax()));
    let captures_all = edition >= 2024 && !has_captures(ty);
    bound.iter().any(|it| captures_all || named.contains(it)).then_some(Misuse::CapturesHigherRanked)
}

fn use_bounds(ty: &ast::ImplTraitType) -> impl Iterator<Item = ast::UseBoundGenericArgs> + use<> {
    ty.type_bound_list().into_iter().flat_map(|list| list.bounds()).filter_map(|it| it.use_bound_generic_args())
}

fn has_captures(ty: &ast::ImplTraitType) -> bool {
    use_bounds(ty).next().is_some()
}

fn faulty_captures(ty: &ast::ImplTraitType) -> Option<Misuse> {
    let mut bounds = use_bounds(ty);
    let listed: Vec<String> = bounds.next()?.use_bound_generic_args().map(|arg| arg.to_string()).collect();
    if bounds.next().is_some() || (1..listed.len()).any(|at| listed[..at].contains(&listed[at])) {
        return Some(Misuse::RepeatedCapture);
    }
    let is_in_impl = || {
        ty.syntax().ancestors().filter_map(ast::Item::cast).nth(1).is_some_and(|it| matches!(it, ast::Item::Impl(_)))
    };
    let is_listed = |name: &str| listed.iter().any(|arg| arg == name);
    if let Some(name) =
        ["'static", "Self"].into_iter().find(|&name| is_listed(name) && (name != "Self" || is_in_impl()))
    {
        return Some(Misuse::CapturesNoParameter(name));
    }
    (!listed.is_sorted_by_key(|arg| !arg.starts_with('\''))).then_some(Misuse::CapturesOutOfOrder)
}
