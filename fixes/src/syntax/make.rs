//! New syntax, from templates. `$0`, `$1` and so on stand for nodes that are given, and keep their own layout.

use ra_ap_syntax::syntax_editor::{Position, SyntaxEditor};
use ra_ap_syntax::{AstNode, Edition, SourceFile, SyntaxElement, SyntaxKind, SyntaxNode, TextRange, TextSize, ast};

/// How a placeholder is spelled for the parser.
const HOLE: &str = "__hole";

pub(crate) fn expr(template: &str, parts: &[&SyntaxNode]) -> Option<ast::Expr> {
    quote("const _: () = ", template, ";", parts)
}

pub(crate) fn statement(template: &str, parts: &[&SyntaxNode]) -> Option<ast::Stmt> {
    quote("fn f() { ", template, " }", parts)
}

pub(crate) fn pattern(text: &str) -> Option<ast::Pat> {
    quote("fn f() { let ", text, "; }", &[])
}

pub(crate) fn ty(template: &str, parts: &[&SyntaxNode]) -> Option<ast::Type> {
    quote("type T = ", template, ";", parts)
}

/// With its arrow.
pub(crate) fn return_type(template: &str, parts: &[&SyntaxNode]) -> Option<ast::RetType> {
    quote("fn f() ", template, ";", parts)
}

pub(crate) fn bound(text: &str) -> Option<ast::TypeBound> {
    quote("type T = impl ", text, ";", &[])
}

pub(crate) fn lifetime(name: &str) -> Option<ast::Lifetime> {
    quote("type T = &", name, " ();", &[])
}

pub(crate) fn name_ref(name: &str) -> Option<ast::NameRef> {
    quote("type T = ", name, ";", &[])
}

pub(crate) fn generic_param(text: &str) -> Option<ast::GenericParam> {
    quote("fn f<", text, ">();", &[])
}

pub(crate) fn generic_params(params: &[ast::GenericParam]) -> ast::GenericParamList {
    ast::make::generic_param_list(params.iter().cloned())
}

/// `<..>` or `::<..>`.
pub(crate) fn generic_args(text: &str) -> Option<ast::GenericArgList> {
    quote("type T = A", text, ";", &[])
}

pub(crate) fn predicate(text: &str) -> Option<ast::WherePred> {
    quote("fn f() where ", text, ";", &[])
}

pub(crate) fn where_clause(text: &str) -> Option<ast::WhereClause> {
    quote("fn f() ", text, ";", &[])
}

pub(crate) fn attribute(text: &str) -> Option<ast::Attr> {
    quote("", text, " fn f();", &[])
}

/// A block with these statements, comments and spaces between its braces.
pub(crate) fn block(contents: Vec<SyntaxElement>) -> Option<ast::BlockExpr> {
    let (editor, block) = SyntaxEditor::with_ast_node(&ast::make::expr_empty_block());
    editor.insert_all(Position::after(block.stmt_list()?.l_curly_token()?), contents);
    ast::BlockExpr::cast(editor.finish().new_root().clone())
}

pub(crate) fn async_move(block: &SyntaxNode) -> Option<ast::BlockExpr> {
    let (editor, block) = SyntaxEditor::new(block.clone());
    editor.insert_all(Position::first_child_of(&block), vec![token("async"), space(" "), token("move"), space(" ")]);
    ast::BlockExpr::cast(editor.finish().new_root().clone())
}

/// A keyword or a punctuation mark.
pub(crate) fn token(text: &str) -> SyntaxElement {
    let root = SourceFile::parse(text, Edition::CURRENT).syntax_node();
    root.descendants_with_tokens().find(|it| it.as_token().is_some()).expect("a text has a token")
}

pub(crate) fn space(text: &str) -> SyntaxElement {
    ast::make::tokens::whitespace(text).into()
}

pub(crate) fn element(node: &impl AstNode) -> SyntaxElement {
    node.syntax().clone().into()
}

/// With each line after the first one `level` deeper. Strings and comments are single tokens, and stay as they are.
pub(crate) fn indented(element: &SyntaxElement, level: &str) -> SyntaxElement {
    let deeper = |it: &SyntaxElement| {
        let text = it.as_token().filter(|token| token.kind() == SyntaxKind::WHITESPACE)?.text();
        text.contains('\n').then(|| space(&format!("{text}{level}")))
    };
    let Some(node) = element.as_node() else { return deeper(element).unwrap_or_else(|| element.clone()) };
    let (editor, root) = SyntaxEditor::new(node.clone());
    for part in root.descendants_with_tokens() {
        deeper(&part).into_iter().for_each(|new| editor.replace(&part, new));
    }
    editor.finish().new_root().clone().into()
}

/// `None` unless the template parses as exactly one `N`, between `before` and `after`.
fn quote<N: AstNode>(before: &str, template: &str, after: &str, parts: &[&SyntaxNode]) -> Option<N> {
    let text = template.replace('$', HOLE);
    let range = TextRange::at(TextSize::of(before), TextSize::of(&text));
    let file = SourceFile::parse(&[before, &text, after].concat(), Edition::CURRENT).syntax_node();
    let node = file.descendants().filter(|it| it.text_range() == range).find_map(N::cast)?;
    let (editor, root) = SyntaxEditor::new(node.syntax().clone());
    for (index, &part) in parts.iter().enumerate() {
        let name = format!("{HOLE}{index}");
        let hole = root.descendants_with_tokens().skip(1).find(|it| it.to_string() == name)?;
        editor.replace(hole, part.clone_subtree());
    }
    N::cast(editor.finish().new_root().clone())
}
