//! Ends the life of a guard, or of any other variable, before an `.await`. `drop(guard)` does not do that: a local that
//! was ever borrowed stays in the future until its block ends.
//!
//! ```text
//! let mut guard = count.lock();        let total = {
//! *guard += 1;                             let mut guard = count.lock();
//! let total = *guard;                      *guard += 1;
//! publish(total).await;                    *guard
//!                                      };
//!                                      publish(total).await;
//! ```

mod scope;

use opaque_insight::prose::join;
use opaque_solver::Node;
use opaque_typeck::body::{ExprId, LocalId, PatId};
use ra_ap_syntax::{AstNode, Direction, SyntaxElement, SyntaxKind, SyntaxNode, ast};

use self::scope::{Keep, Scope};
use super::temporary;
use crate::candidate::{Alternatives, Candidate};
use crate::context::Body;
use crate::proof::Intent;
use crate::syntax::{Edits, is_space, make};

/// One way to write the block.
#[derive(Clone, Copy)]
struct Shape {
    /// The index of its last statement.
    last: usize,
    keep: Keep,
    /// A part of the statement with the `.await` that is evaluated in the block instead, and a name for it.
    hoisted: Option<(ExprId, &'static str)>,
    /// The last value is the block's tail, with no `let` of its own. Before edition 2024, the temporaries of a tail
    /// outlive the block's variables, so this does not always compile.
    is_terse: bool,
}

/// The block closes as late as it can. The variables of `others` that are declared beside `binding` end with it too.
pub(super) fn blocks(body: &Body<'_, '_>, binding: PatId, suspension: ExprId, others: &[Node]) -> Alternatives {
    let Some(scope) = Scope::of(body, binding, suspension, others) else { return Vec::new() };
    let reads = scope.reads_beside_await();
    let value = reads.first().and_then(|&read| temporary::detached_value(body, read, suspension));
    let parts = [value.map(|it| (it, "value")), temporary::awaited(body, suspension).map(|it| (it, "future"))];
    let can_be_hoisted = |&(id, _): &(ExprId, &str)| {
        reads.iter().all(|&read| body.is_within(read, id))
            && scope.is_beside_await(id)
            && temporary::is_unconditional(body, id)
    };
    let hoists = reads
        .is_empty()
        .then_some(None)
        .into_iter()
        .chain(parts.into_iter().flatten().filter(can_be_hoisted).map(Some));
    let hoists: Vec<_> = hoists.collect();

    let mut candidates: Alternatives = Vec::new();
    for (nth, last) in scope.possible_ends().rev().enumerate() {
        for keep in [Keep::AllWithDestructors, Keep::ThoseThatBorrowNothing, Keep::OnlyUsed] {
            for &hoisted in hoists.iter().filter(|it| it.is_none() || last + 1 == scope.awaiting) {
                let shapes = [true, false].map(|is_terse| Shape { last, keep, hoisted, is_terse });
                let is_last_resort = nth > 0 || keep != Keep::AllWithDestructors;
                for new in shapes.into_iter().filter_map(|shape| candidate(&scope, shape)) {
                    if candidates.iter().all(|known| known.edits != new.edits) {
                        candidates.push(Candidate { is_last_resort, ..new });
                    }
                }
            }
        }
    }
    candidates
}

fn candidate(scope: &Scope<'_, '_, '_>, shape: Shape) -> Option<Candidate> {
    let (body, mut edits) = (scope.body, Edits::default());
    let (sources, first) = (&body.cx.sources, &scope.statements[scope.first]);
    let (line, level) = (sources.new_line_like(first), sources.indent_level(first));
    let end = end_of_line(&scope.statements[shape.last]);
    let enclosed = first.siblings_with_tokens(Direction::Next).take(end.index() + 1 - first.index());
    let mut inside: Vec<SyntaxElement> = enclosed.collect();
    inside[1..].iter().for_each(|element| edits.delete(element));

    let mut last = shape.last;
    while scope.is_needless_drop(last) && end_of_line(&scope.statements[last]).as_node().is_some() {
        let at = inside.iter().position(|it| it.as_node() == Some(&scope.statements[last]))?;
        inside.drain(at - usize::from(is_space(&inside[at - 1]))..=at);
        last -= 1;
    }
    scope.drops_beside_await().for_each(|statement| edits.delete_with_space(statement.syntax()));

    let kept = scope.kept(shape.last, shape.keep, shape.hoisted.map(|it| it.0));
    let declaration = match terse_let(scope, last, &kept).filter(|_| shape.is_terse && shape.hoisted.is_none()) {
        Some(statement) => {
            let at = inside.iter().position(|it| it.as_node() == Some(statement.syntax()))?;
            inside[at] = make::element(&statement.initializer()?);
            Some((statement.pat()?, statement.ty()))
        }
        None => {
            let (pattern, ending) = results(scope, shape, &kept, &mut edits)?;
            inside.extend(ending.into_iter().flat_map(|element| [make::space(&line), element]));
            pattern.map(|pattern| (pattern, None))
        }
    };
    let indented = [make::space(&line)].into_iter().chain(inside).map(|element| make::indented(&element, &level));
    let block = make::block(indented.chain([make::space(&line)]).collect())?;
    let new = match declaration {
        Some((pattern, Some(ty))) => {
            make::statement("let $0: $1 = $2;", &[pattern.syntax(), ty.syntax(), block.syntax()])?.syntax().clone()
        }
        Some((pattern, None)) => make::statement("let $0 = $1;", &[pattern.syntax(), block.syntax()])?.syntax().clone(),
        None => block.syntax().clone(),
    };
    edits.rewrite(first, move |_| Some(new.clone().into()));

    let names = join(scope.ended.iter().map(|&local| format!("`{}`", body.name(local))));
    let bindings = scope.ended.iter().filter_map(|&local| body.binding(local)).map(Node::from).collect();
    let candidate = body.cx.candidate(format!("end the life of {names} before the `.await`, with a block"), edits)?;
    Some(candidate.with_intent(Intent::EndsEarly(bindings)))
}

/// The statement at `index`, if it is a plain `let` that declares all that the block must give, and no more.
fn terse_let(scope: &Scope<'_, '_, '_>, index: usize, kept: &[LocalId]) -> Option<ast::LetStmt> {
    let statement = ast::LetStmt::cast(scope.statements[index].clone())?;
    let is_plain = statement.let_else().is_none() && ast::HasAttrs::attrs(&statement).next().is_none();
    (is_plain && !kept.is_empty() && scope.declared_in(index..=index).eq(kept.iter().copied())).then_some(statement)
}

/// The pattern that takes what the block gives, and the lines that the block ends with.
fn results(
    scope: &Scope<'_, '_, '_>,
    shape: Shape,
    kept: &[LocalId],
    edits: &mut Edits<'_>,
) -> Option<(Option<ast::Pat>, Vec<SyntaxElement>)> {
    let body = scope.body;
    let mut values: Vec<String> = kept.iter().map(|&local| body.written_name(local)).collect::<Option<_>>()?;
    let hoisted = shape.hoisted.map(|it| it.0);
    let outside = |(&local, name): (&LocalId, &String)| match scope.is_used_after(local, shape.last, hoisted) {
        true if scope.is_changed_after(local, shape.last) => format!("mut {name}"),
        false if !name.starts_with('_') => format!("_{}", body.name(local)),
        _ => name.clone(),
    };
    let mut patterns: Vec<String> = kept.iter().zip(&values).map(outside).collect();
    let mut ending = Vec::new();
    if let Some((id, stem)) = shape.hoisted {
        let (name, written) = (body.fresh_name(stem), body.expr(id)?);
        edits.replace(&written, &make::expr(&name, &[])?);
        if shape.is_terse && kept.is_empty() {
            return Some((Some(make::pattern(&name)?), vec![make::element(&written)]));
        }
        ending.push(make::element(&make::statement(&format!("let {name} = $0;"), &[written.syntax()])?));
        values.push(name.clone());
        patterns.push(name);
    }
    if patterns.is_empty() {
        return Some((None, ending));
    }
    ending.push(make::element(&make::expr(&tuple(&values), &[])?));
    Some((Some(make::pattern(&tuple(&patterns))?), ending))
}

fn tuple(elements: &[String]) -> String {
    if elements.len() > 1 { format!("({})", elements.join(", ")) } else { elements.concat() }
}

/// The last comment that follows a statement on its line, or else the statement.
pub(super) fn end_of_line(statement: &SyntaxNode) -> SyntaxElement {
    let is_on_the_line = |it: &SyntaxElement| it.kind().is_trivia() && !(is_space(it) && it.to_string().contains('\n'));
    let following = statement.siblings_with_tokens(Direction::Next).skip(1).take_while(is_on_the_line);
    following.filter(|it| it.kind() == SyntaxKind::COMMENT).last().unwrap_or_else(|| statement.clone().into())
}
