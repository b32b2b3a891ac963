//! `T: A` becomes `T: A + B`, and so does `impl A`.

use ra_ap_syntax::ast::{self, HasName};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, T};

use crate::syntax::{Edits, make};

/// `bounded` is a generic parameter, a predicate, an associated type or an `impl Trait`.
pub(super) fn add(edits: &mut Edits<'_>, bounded: &SyntaxNode, bound: &str) -> Option<()> {
    let (new, space, plus) = (make::element(&make::bound(bound)?), make::space(" "), make::token("+"));
    let written = of(bounded);
    if let Some(captures) = written.iter().find(|bound| bound.use_token().is_some()) {
        edits.insert_before(captures.syntax(), [new, space.clone(), plus, space]);
    } else if let Some(last) = written.last() {
        edits.insert_after(last.syntax(), [space.clone(), plus, space, new]);
    } else if let Some(colon) = bounded.children_with_tokens().find(|it| it.kind() == T![:]) {
        edits.insert_after(colon, [space, new]);
    } else {
        let ends_subject =
            |kind| matches!(kind, SyntaxKind::NAME | SyntaxKind::LIFETIME | SyntaxKind::GENERIC_PARAM_LIST);
        let subject = bounded.children().filter(|it| ends_subject(it.kind())).last()?;
        edits.insert_after(subject, [make::token(":"), space, new]);
    }
    if needs_parentheses(bounded) {
        edits.rewrite(bounded, |ty| Some(make::element(&make::ty("($0)", &[ty.as_node()?])?)));
    }
    Some(())
}

pub(super) fn of(bounded: &SyntaxNode) -> Vec<ast::TypeBound> {
    bounded.children().filter_map(ast::TypeBoundList::cast).flat_map(|list| list.bounds()).collect()
}

/// The predicates of an item's where-clause, and then its generic parameters.
pub(super) fn declarations(item: &SyntaxNode) -> Vec<SyntaxNode> {
    let predicates = item.children().filter_map(ast::WhereClause::cast).flat_map(|it| it.syntax().children());
    let params = item.children().filter_map(ast::GenericParamList::cast).flat_map(|it| it.syntax().children());
    predicates.chain(params).collect()
}

/// What a predicate or a generic parameter bounds, as it is written.
pub(super) fn subject(declaration: &SyntaxNode) -> Option<String> {
    let name = ast::TypeParam::cast(declaration.clone()).and_then(|it| it.name()).map(|it| it.syntax().clone());
    let is_subject = |it: &SyntaxNode| ast::Type::can_cast(it.kind()) || it.kind() == SyntaxKind::LIFETIME;
    name.or_else(|| declaration.children().find(is_subject)).map(|it| it.to_string())
}

/// In `&impl A` or `fn() -> impl A`, one more `+` would be ambiguous.
fn needs_parentheses(bounded: &SyntaxNode) -> bool {
    let mut around = bounded.ancestors().map(|node| node.kind());
    match (around.next(), around.next()) {
        (Some(SyntaxKind::IMPL_TRAIT_TYPE), Some(SyntaxKind::RET_TYPE)) => around.next() != Some(SyntaxKind::FN),
        (Some(SyntaxKind::IMPL_TRAIT_TYPE), Some(parent)) => {
            matches!(parent, SyntaxKind::REF_TYPE | SyntaxKind::PTR_TYPE)
        }
        _ => false,
    }
}
